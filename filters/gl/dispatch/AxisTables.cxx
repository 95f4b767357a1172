#include "gl/dispatch/AxisTables.h"

#include <algorithm>
#include <cmath>
#include <string>

#include "core/base/IntegerMath.h"
#include "gl/config/ShaderConstants.h"
#include "gl/config/Tuning.h"
#include "gl/device/DeviceResources.h"

namespace gpuhist::gl {
namespace {

static_assert(kMultiEdgeFlag == BinLocator::kMultipleEdgesFlag);

/// Bin indices that select the rejection counters; see shaders/common/shared_memory.glsl.
constexpr std::uint32_t kOverflowIndex = kFirstRejectionCode;
constexpr std::uint32_t kUnderflowIndex = kOverflowIndex + 1;

/// Returns the shaders' form of a key: its low word (0 for a one-word key) and its high word.
std::array<std::uint32_t, 2> splitKey(ValueType type, OrderedKey key) {
  const auto low = static_cast<std::uint32_t>(key);
  if (getWordCount(type) == 1) {
    return {0, low};
  }
  return {low, static_cast<std::uint32_t>(key >> 32U)};
}

/// The high words for which a sample is in range regardless of its low word. For integers, this is
/// an interval of keys. For floats, it is an interval of bit patterns, excluding the positive ones
/// above `maximum`.
struct InRangeHighWords {
  std::uint32_t first = 0;
  std::uint32_t count = 0;
  std::int32_t maximum = INT32_MAX;
};

InRangeHighWords computeInRangeHighWords(const BinLocator& locator) {
  const auto [minLowWord, minHighWord] = splitKey(locator.type, locator.lowKey);
  const auto [maxLowWord, maxHighWord] = splitKey(locator.type, locator.highKey);
  const bool isWide = getWordCount(locator.type) == 2;
  const std::int64_t low = std::int64_t{minHighWord} + (isWide && minLowWord != 0 ? 1 : 0);
  const std::int64_t high =
      std::int64_t{maxHighWord} - (isWide && maxLowWord != UINT32_MAX ? 1 : 0);
  const auto count =
      static_cast<std::uint32_t>(std::clamp<std::int64_t>(high + 1 - low, 0, UINT32_MAX));
  const std::int64_t sign = isFloat(locator.type) ? std::int64_t{1} << 31 : 0;
  if (low >= sign) {
    return {static_cast<std::uint32_t>(low - sign), count};
  }
  if (high < sign) {
    return {static_cast<std::uint32_t>(~high), count};
  }
  return {0, static_cast<std::uint32_t>(~low + 1), static_cast<std::int32_t>(high - sign)};
}

/// Prefers a lookup table that fits in shared memory, unless too many of its cells contain several
/// edges and so need a binary search.
BinLocator selectLocator(const EdgeKeys& edgeKeys, ValueType type, std::size_t axisCount,
                         const DeviceLimits& limits) {
  const std::uint64_t sharedCells = limits.sharedBytes / 4 / 3 / axisCount;
  const std::uint64_t globalCells = std::min(
      {kCellsPerBin * edgeKeys.binCount(), kMaxLookupCellCount, limits.storageBlockBytes / 32});
  const bool isGlobalTableFiner = globalCells > 2 * sharedCells;
  if (!isGlobalTableFiner || edgeKeys.binCount() <= kMaxBinsPerSharedCell * sharedCells) {
    BinLocator locator = makeLocator(edgeKeys, type, floorPowerOfTwo(sharedCells));
    const std::size_t multiEdgeCellCount = std::ranges::count_if(
        locator.lookupTable, [](auto entry) { return entry >= BinLocator::kMultipleEdgesFlag; });
    if (!isGlobalTableFiner || multiEdgeCellCount <= locator.lookupTable.size() / 8) {
      return locator;
    }
  }
  return makeLocator(edgeKeys, type, floorPowerOfTwo(globalCells));
}

}  // namespace

bool AxisTables::fitInStorageBlock(const std::vector<const EdgeKeys*>& edgeKeys,
                                   const BoundTypes& types, std::uint64_t extraWords,
                                   const DeviceLimits& limits) {
  std::uint64_t words = extraWords;
  for (std::size_t axis = 0; axis < edgeKeys.size(); ++axis) {
    words += std::uint64_t{edgeKeys[axis]->binCount()} * getWordCount(types[axis]);
  }
  return 4 * words <= limits.storageBlockBytes / 2;  // The lookup tables fit in the other half.
}

AxisTables::AxisTables(Device& device, const std::vector<const EdgeKeys*>& edgeKeys,
                       const BoundTypes& types, bool clampOutliers,
                       const std::vector<std::uint32_t>& extra)
    : clampOutliers_(clampOutliers) {
  for (std::size_t axis = 0; axis < edgeKeys.size(); ++axis) {
    axes_.push_back({selectLocator(*edgeKeys[axis], *types[axis], edgeKeys.size(), device.limits()),
                     lookupTableWords_});
    lookupTableWords_ += axes_.back().locator.lookupTable.size();
  }
  extraOffset_ = lookupTableWords_;
  for (LocatorWithOffsets& axis : axes_) {
    axis.thresholdsOffset = extraOffset_;
    extraOffset_ += getWordCount(axis.locator.type) * axis.locator.thresholds.size();
  }
  Buffer& buffer =
      *buffer_.emplace(device.resources().pool.acquire(4 * (extraOffset_ + extra.size())));
  barrier(device, Barrier::BufferUpdate);
  const auto upload = [&](const auto& items, std::uint64_t wordOffset, std::size_t itemBytes) {
    device.resources().staging.upload(
        buffer.range(4 * wordOffset, items.size() * itemBytes), itemBytes,
        [&](std::uint64_t first, std::size_t count, void* out) {
          if (itemBytes == 4) {
            std::copy_n(items.data() + first, count, static_cast<std::uint32_t*>(out));
          } else {
            std::copy_n(items.data() + first, count, static_cast<std::uint64_t*>(out));
          }
        });
  };
  for (const auto& [locator, lookupTableOffset, thresholdsOffset] : axes_) {
    upload(locator.lookupTable, lookupTableOffset, 4);
    upload(locator.thresholds, thresholdsOffset, 4 * getWordCount(locator.type));
  }
  upload(extra, extraOffset_, 4);
}

std::uint32_t AxisTables::loopsPerTuple() const {
  std::uint32_t loops = 8;
  for (const LocatorWithOffsets& axis : axes_) {
    loops += 8 + (axis.locator.lookupTable.empty() ? 0 : 2 * bitWidth(axis.locator.binCount));
  }
  return loops;
}

void AxisTables::setUniforms(Program& program, std::uint32_t sharedLookupTableWords) const {
  program.set("uSharedLookupWords", sharedLookupTableWords);
  for (std::size_t axis = 0; axis < axes_.size(); ++axis) {
    const BinLocator& locator = axes_[axis].locator;
    const std::string prefix = "uAxes[" + std::to_string(axis) + "].";
    const auto set = [&](const char* field, auto value) { program.set(prefix + field, value); };
    const bool scalesByValue = locator.valueScale != 0;
    set("lowKey", splitKey(locator.type, locator.lowKey));
    set("highKey", splitKey(locator.type, locator.highKey));
    const InRangeHighWords inRange = computeInRangeHighWords(locator);
    set("inRangeFirstWord", inRange.first);
    set("inRangeWordCount", inRange.count);
    set("inRangeMaxWord", inRange.maximum);
    const std::uint32_t underflowIndex = clampOutliers_ ? 0 : kUnderflowIndex;
    const std::uint32_t overflowIndex = clampOutliers_ ? locator.binCount - 1 : kOverflowIndex;
    set("belowRangeBin",
        locator.outside == BinLocator::OutOfRangeMode::AllOver ? overflowIndex : underflowIndex);
    set("aboveRangeBin",
        locator.outside == BinLocator::OutOfRangeMode::AllUnder ? underflowIndex : overflowIndex);
    set("binCount", locator.binCount);
    set("lastBin", locator.lastBin());
    set("thresholdsOffset", axes_[axis].thresholdsOffset);
    set("scalesByValue", scalesByValue ? 1U : 0U);
    set("valueExponent", scalesByValue ? std::ilogb(locator.valueScale) : 0);
    set("valueScale",
        locator.type == ValueType::Float32 ? static_cast<float>(locator.valueScale) : 0.0F);
    set("rightShift", locator.rightShift);
    set("offset", 0U - (locator.origin << locator.leftShift));
    set("positionScale", 1U << locator.leftShift);
    set("slope", locator.slope);
    set("bias", locator.bias);
    set("maxEstimate", locator.lastBin() << locator.fractionBits | locator.fractionMask());
    set("lookupOffset", axes_[axis].lookupTableOffset);
    set("lookupCellCount", static_cast<std::uint32_t>(locator.lookupTable.size()));
    set("fractionBits", locator.fractionBits);
    set("fractionMask", locator.fractionMask());
    const std::uint32_t fractionMultiplier = 2U << (31 - locator.fractionBits);
    set("fractionScale", fractionMultiplier);
    set("errorMargin", locator.errorMargin * fractionMultiplier);
  }
}

}  // namespace gpuhist::gl
