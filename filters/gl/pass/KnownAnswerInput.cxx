#include "gl/pass/KnownAnswerInput.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <random>

#include "core/base/IntegerMath.h"

namespace gpuhist::gl {
namespace {

/// The tuples form a grid, so that stored and separable grid columns have the same size and runs.
/// Each position along a direction selects one of that direction's entries, and each combination of
/// entries is a sample.
constexpr std::array<std::size_t, 3> kEntryCounts{32, 4, 2};
constexpr std::size_t kSampleCount = kEntryCounts[0] * kEntryCounts[1] * kEntryCounts[2];
constexpr std::size_t kGridWidth = 101;
constexpr std::size_t kGridHeight = 7;

using Random = std::mt19937_64;
using GridEntries = std::array<std::vector<std::uint8_t>, 3>;

double drawFraction(Random& random) {
  return std::ldexp(static_cast<double>(random() >> 11U), -53);
}

/// The kernels have separate paths for scattered values, runs and a dominant value.
GridEntries drawGridEntries(std::uint32_t minTupleCount, Random& random) {
  const std::array<std::size_t, 3> sizes{
      kGridWidth, kGridHeight, divideRoundingUp(minTupleCount, kGridWidth * kGridHeight) | 1U};
  GridEntries entries;
  for (std::size_t direction = 0; direction < sizes.size(); ++direction) {
    for (std::size_t index = 0; index < sizes[direction]; ++index) {
      entries[direction].push_back(random() % kEntryCounts[direction]);
    }
  }
  std::fill_n(entries[0].begin(), kGridWidth / 4, 0);
  return entries;
}

/// The range of the edges. A tenth of its width on each side is still in the range of the type.
struct EdgeRange {
  double low;
  double width;
};

EdgeRange getEdgeRange(const KernelVariant& variant, unsigned slot) {
  const ValueType type = variant.types[slot].value();
  const double unit =
      isFloat(type) ? 0.125 : std::ldexp(1, 8 * static_cast<int>(getValueSize(type) - 1));
  return {(isSigned(type) && !variant.rules[slot] ? -100 : 30) * unit, 200 * unit};
}

/// `maxBinCount` limits the product of the bin counts of `axisCount` axes, starting with `axis`.
std::vector<double> makeEdges(const KernelVariant& variant, unsigned axis,
                              std::uint32_t maxBinCount, std::int64_t axisCount) {
  const auto [low, width] = getEdgeRange(variant, axis);
  // Bins narrower than 1 are not uniform for an integer type.
  const double limit = isFloat(variant.types[axis].value()) ? maxBinCount : width;
  const auto binCount = static_cast<std::uint32_t>(
      std::min(std::pow(maxBinCount + 0.5, 1.0 / static_cast<double>(axisCount)), limit));
  std::vector<double> edges;
  for (std::uint32_t edge = 0; edge <= binCount; ++edge) {
    const double fraction = static_cast<double>(edge) / binCount;
    edges.push_back(low + width * fraction * (variant.hasUniformEdges ? 1 : fraction * fraction));
  }
  return edges;
}

/// A value in or around the range, and often on an edge.
double drawValue(const EdgeRange& range, const std::vector<double>& edges, Random& random) {
  if (!edges.empty() && random() % 3 == 0) {
    return edges[random() % edges.size()];
  }
  return range.low + range.width * (1.2 * drawFraction(random) - 0.1);
}

template <class T>
T drawStoredValue(unsigned slot, const EdgeRange& range, const std::vector<double>& edges,
                  Random& random) {
  const std::uint64_t choice = random() % 32;
  if (slot == kStateBinding) {
    return static_cast<T>(choice <= std::to_underlying(TupleState::Duplicate) ? choice : 0);
  }
  if (std::is_floating_point_v<T> && choice < 2) {
    return choice == 0 ? std::numeric_limits<T>::quiet_NaN() : std::numeric_limits<T>::infinity();
  }
  return static_cast<T>(drawValue(range, edges, random));
}

template <class T>
ColumnPtr generateStoredColumn(unsigned slot, const EdgeRange& range,
                               const std::vector<double>& edges, const GridEntries& gridEntries,
                               Random& random) {
  std::array<T, kSampleCount> samples{};
  std::ranges::generate(samples, [&] { return drawStoredValue<T>(slot, range, edges, random); });
  std::vector<T> values;
  for (const std::size_t z : gridEntries[2]) {
    for (const std::size_t y : gridEntries[1]) {
      for (const std::size_t x : gridEntries[0]) {
        values.push_back(samples[x + kEntryCounts[0] * (y + kEntryCounts[1] * z)]);
      }
    }
  }
  return makeOwningColumn(std::move(values));
}

/// Many of its values lie within one ulp of an edge, so that a device which does not round doubles
/// to nearest puts some in the wrong bin.
ColumnPtr generateSeparableGridColumn(SeparableGrid::Operation rule, const EdgeRange& range,
                                      const std::vector<double>& edges,
                                      const GridEntries& gridEntries, Random& random) {
  const bool isProduct = rule == SeparableGrid::Operation::Product;
  std::array<std::vector<double>, 3> entries;
  auto& [xs, ys, zs] = entries;
  for (const std::size_t direction : {1, 2}) {
    for (std::size_t entry = 0; entry < kEntryCounts[direction]; ++entry) {
      entries[direction].push_back(0.5 + drawFraction(random) / 4);
    }
  }
  for (std::size_t entry = 0; entry < kEntryCounts[0]; ++entry) {
    const double value = drawValue(range, edges, random);
    const double y = ys[entry % ys.size()];
    xs.push_back(isProduct ? value / y / zs[0] : value * value - y - zs[0]);
  }
  SeparableGrid separableGrid{.rule = rule, .tables = {}};
  for (std::size_t direction = 0; direction < entries.size(); ++direction) {
    for (const std::uint8_t entry : gridEntries[direction]) {
      separableGrid.tables[direction].push_back(entries[direction][entry]);
    }
  }
  return makeSeparableGridColumn(std::move(separableGrid));
}

}  // namespace

KnownAnswerInput::KnownAnswerInput(const KernelVariant& variant, std::uint32_t maxBinCount,
                                   std::uint32_t minTupleCount) {
  Random random(minTupleCount);
  const GridEntries entries = drawGridEntries(minTupleCount, random);
  const auto axisCount =
      std::count_if(variant.types.begin(), variant.types.begin() + kWeightBinding,
                    [](const auto& type) { return type.has_value(); });
  edgeKeys.reserve(axisCount);
  for (unsigned slot = 0; slot < kColumnBindingCount; ++slot) {
    if (!variant.types[slot]) {
      continue;
    }
    const EdgeRange range = getEdgeRange(variant, slot);
    std::vector<double> edges;
    if (slot < axisCount) {
      edges = makeEdges(variant, slot, maxBinCount / binning.binCount(), axisCount - slot);
      binning.edgeKeys.push_back(&edgeKeys.emplace_back(EdgeKeys::fromEdges(edges, true)));
    }
    if (const std::optional<SeparableGrid::Operation>& rule = variant.rules[slot]) {
      columns[slot] = generateSeparableGridColumn(*rule, range, edges, entries, random);
    } else {
      columns[slot] = visitType(*variant.types[slot], [&]<class T>(T) {
        return generateStoredColumn<T>(slot, range, edges, entries, random);
      });
    }
  }
  binning.tuples = {{columns.begin(), columns.begin() + axisCount},
                    columns[kWeightBinding],
                    columns[kStateBinding]};
}

}  // namespace gpuhist::gl
