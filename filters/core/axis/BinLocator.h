#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

#include "core/axis/EdgeKeys.h"

namespace gpuhist {

/// Computes the exact bin index of a sample of one type. All back ends implement `findBin`.
///
/// A sample is mapped to a 32-bit position, and the position to a fixed-point estimate of the bin
/// index. Both mappings are exact and non-decreasing, so evaluating the estimate on both sides of
/// every edge proves when it can be wrong: only if its fraction is less than `errorMargin`, or its
/// lookup table cell contains several edges. Those cases are resolved with `thresholds`.
struct BinLocator {
  /// Whether samples outside [lowKey, highKey], other than NaNs, are underflow or overflow.
  enum class OutOfRangeMode { ByKey, AllUnder, AllOver };
  /// Flags a `lookupTable` entry whose cell contains several edges.
  static constexpr std::uint32_t kMultipleEdgesFlag = 0x80000000U;

  ValueType type = ValueType::Float32;
  std::uint32_t binCount = 0;
  /// The inclusive key range of the samples that are in a bin; empty if lowKey > highKey.
  OrderedKey lowKey = 1;
  OrderedKey highKey = 0;
  OutOfRangeMode outside = OutOfRangeMode::ByKey;
  /// The minimum key in each bin or a later one, up to the bin of `highKey`.
  PooledVector<OrderedKey> thresholds;

  /// If nonzero, the power of two that floats are multiplied by; otherwise keys are shifted.
  double valueScale = 0;
  std::uint32_t rightShift = 0;
  std::uint32_t origin = 0;
  std::uint32_t leftShift = 0;

  /// The estimate is linear in the position for uniform edges. Otherwise it is read from
  /// `lookupTable`.
  std::uint32_t slope = 0;
  std::uint32_t bias = 0;
  PooledVector<std::uint32_t> lookupTable;
  std::uint32_t fractionBits = 0;
  std::uint32_t errorMargin = 0;

  std::uint32_t lastBin() const { return static_cast<std::uint32_t>(thresholds.size() - 1); }
  std::uint32_t fractionMask() const { return (1U << fractionBits) - 1; }
  bool containsKey(OrderedKey key) const { return lowKey <= key && key <= highKey; }
  /// Binary search in `thresholds`. Empty if `key` is outside [lowKey, highKey].
  std::optional<std::uint32_t> searchThresholds(OrderedKey key) const;

  /// This and the functions below require a sample whose key is in [lowKey, highKey].
  template <class T>
  std::uint32_t computePosition(T value) const {
    auto raw = static_cast<std::uint32_t>(encodeKey(value) >> rightShift);
    if constexpr (std::is_floating_point_v<T>) {
      if (valueScale != 0) {
        using SignedInteger = std::make_signed_t<UnsignedOfSameSize<T>>;
        raw = static_cast<std::uint32_t>(
            static_cast<SignedInteger>(value * static_cast<T>(valueScale)));
      }
    }
    return (raw - origin) << leftShift;
  }

  std::uint32_t estimateBin(std::uint32_t position) const {
    if (lookupTable.empty()) {
      const auto scaled = static_cast<std::uint32_t>(std::uint64_t{position} * slope >> 32U);
      return std::min(scaled + bias, lastBin() << fractionBits | fractionMask());
    }
    return lookupTable[position >> fractionBits] + (position & fractionMask());
  }

  bool needsThresholdCheck(std::uint32_t estimate) const {
    return (estimate & fractionMask()) < errorMargin || estimate >= kMultipleEdgesFlag;
  }

  /// Returns the exact bin index for an estimate that needs a threshold check. The estimate is at
  /// most one too high, and too low only in a cell with several edges.
  std::uint32_t correctEstimate(std::uint32_t estimate, OrderedKey key) const;

  template <class T>
  std::uint32_t findBin(T value) const {
    const std::uint32_t estimate = estimateBin(computePosition(value));
    return needsThresholdCheck(estimate) ? correctEstimate(estimate, encodeKey(value))
                                         : estimate >> fractionBits;
  }
};

/// `maxLookupCellCount` is the maximum size of the lookup table, a power of two from 2 to 2^24. A
/// larger table needs fewer threshold searches.
BinLocator makeLocator(const EdgeKeys& edgeKeys, ValueType type, std::uint32_t maxLookupCellCount);

}  // namespace gpuhist
