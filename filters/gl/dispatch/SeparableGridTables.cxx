#include "gl/dispatch/SeparableGridTables.h"

#include <algorithm>
#include <cmath>
#include <string>

#include "gl/device/DeviceResources.h"

namespace gpuhist::gl {
namespace {

/// The padding of the last quad reads this many entries past the last table.
constexpr std::size_t kPaddingEntries = 3;

std::uint64_t computeTableBytes(const SeparableGrid& separableGrid) {
  const auto& [xs, ys, zs] = separableGrid.tables;
  return (xs.size() + ys.size() + zs.size() + kPaddingEntries) * sizeof(double);
}

}  // namespace

bool SeparableGridTables::isSupported(const SeparableGrid& separableGrid,
                                      const DeviceLimits& limits) {
  const auto isInSafeRange = [&](double entry) {
    const double size =
        separableGrid.rule == SeparableGrid::Operation::Product ? std::abs(entry) : entry;
    return size == 0 || (0x1p-300 < size && size < 0x1p300);
  };
  return computeTableBytes(separableGrid) <= limits.storageBlockBytes &&
         std::ranges::all_of(separableGrid.tables, [&](const auto& table) {
           return std::ranges::all_of(table, isInSafeRange);
         });
}

SeparableGridTables::SeparableGridTables(Device& device, const SeparableGrid& separableGrid)
    : width_(separableGrid.tables[0].size()),
      height_(separableGrid.tables[1].size()),
      entries_(device.resources().pool.acquire(computeTableBytes(separableGrid))) {
  std::vector<double> entries;
  for (const std::vector<double>& table : separableGrid.tables) {
    entries.insert(entries.end(), table.begin(), table.end());
  }
  entries.resize(entries.size() + kPaddingEntries);
  entries_->write(entries.data(), computeTableBytes(separableGrid));
}

void SeparableGridTables::setUniforms(Program& program, unsigned slot, std::uint64_t first) const {
  const std::string prefix = "uGrids[" + std::to_string(slot) + "].";
  program.set(prefix + "planeSize", std::array{width_, height_});
  program.set(prefix + "firstPoint",
              std::array{static_cast<std::uint32_t>(first % width_),
                         static_cast<std::uint32_t>(first / width_ % height_),
                         static_cast<std::uint32_t>(first / width_ / height_)});
}

}  // namespace gpuhist::gl
