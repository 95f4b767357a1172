#include "core/axis/BinLocator.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <limits>
#include <mutex>

#include "core/axis/Thresholds.h"
#include "core/base/IntegerMath.h"
#include "core/base/ParallelFor.h"

namespace gpuhist {
namespace {

int getUpperExponent(double magnitude) {
  return std::ilogb(magnitude) + 1;
}

/// Fits the estimate of a `BinLocator` to its thresholds, for samples of type `T`.
template <class T>
class LocatorBuilder {
public:
  explicit LocatorBuilder(BinLocator& locator) : locator_(locator) {}

  /// Returns whether the edges are uniform enough that a linear estimate rarely needs correction.
  bool fitSlope(const EdgeKeys& edgeKeys) {
    constexpr int kPositionBits = 32;
    const double halfRange = decodeNearestDouble(edgeKeys.type, edgeKeys.keys.back()) / 2 -
                             decodeNearestDouble(edgeKeys.type, edgeKeys.keys.front()) / 2;
    if (std::isinf(halfRange) || !mapByValue(kPositionBits)) {
      return false;
    }
    locator_.fractionBits = 31 - bitWidth(locator_.binCount);
    const int unitExponent = (locator_.valueScale != 0 ? -std::ilogb(locator_.valueScale)
                                                       : static_cast<int>(locator_.rightShift)) -
                             static_cast<int>(locator_.leftShift);
    const double positionsInRange = std::ldexp(halfRange, 1 - unitExponent);
    const double estimateRange = locator_.binCount << locator_.fractionBits;
    locator_.slope = static_cast<std::uint32_t>(
        std::min(std::round(std::ldexp(estimateRange / positionsInRange, 32)), 0x1p32 - 1));

    // Below 2^31, neither the errors nor the biased estimates can overflow.
    if (computeScaledPosition(locator_.highKey) >> 31U != 0) {
      return false;
    }
    const auto [maxUnderestimate, maxOverestimate] = computeErrorBounds();
    const std::int64_t errorMargin =
        std::max<std::int64_t>(std::int64_t{maxOverestimate} + maxUnderestimate + 1, 0);
    if (errorMargin > locator_.fractionMask() / 4) {
      return false;
    }
    locator_.bias = static_cast<std::uint32_t>(maxUnderestimate);
    locator_.errorMargin = static_cast<std::uint32_t>(errorMargin);
    return true;
  }

  /// Selects the cell spacing with fewer collisions: uniform in value for nearly uniform edges, or
  /// uniform in key for logarithmic edges.
  void fitLookupTable(std::uint32_t cellLimit) {
    const int cellBits = bitWidth(cellLimit) - 1;
    const int fractionBits = std::min(32 - cellBits, 31 - bitWidth(locator_.binCount));
    const int positionBits = cellBits + fractionBits;
    locator_.fractionBits = fractionBits;
    const std::size_t collisionsByValue =
        mapByValue(positionBits) ? countCellCollisions() : std::numeric_limits<std::size_t>::max();
    mapByKey(positionBits);
    if (collisionsByValue < countCellCollisions()) {
      mapByValue(positionBits);
    }
    fillLookupTable();
  }

private:
  struct EstimateErrorBounds {
    std::int32_t maxUnderestimate = 0;  ///< Bin start minus the estimate for the bin's minimum key.
    /// The estimate for the preceding key minus the bin start.
    std::int32_t maxOverestimate = std::numeric_limits<std::int32_t>::min();
  };

  std::uint32_t computeKeyPosition(OrderedKey key) const {
    return locator_.computePosition(decodeKey<T>(key));
  }
  std::uint32_t computeCell(OrderedKey key) const {
    return computeKeyPosition(key) >> locator_.fractionBits;
  }
  std::uint32_t computeScaledPosition(OrderedKey key) const {
    return static_cast<std::uint32_t>(std::uint64_t{computeKeyPosition(key)} * locator_.slope >>
                                      32U);
  }

  /// Offsets and shifts the positions of the range to start at 0 and use exactly `positionBits`.
  void normalizePositions(int positionBits) {
    locator_.origin = 0;
    locator_.leftShift = 0;
    locator_.origin = computeKeyPosition(locator_.lowKey);
    locator_.leftShift = positionBits - bitWidth(computeKeyPosition(locator_.highKey) | 1U);
  }

  void mapByKey(int positionBits) {
    const auto tooWide = [&](std::uint32_t shift) {
      return ((locator_.highKey >> shift) - (locator_.lowKey >> shift)) >> positionBits != 0;
    };
    locator_.valueScale = 0;
    for (locator_.rightShift = 0; tooWide(locator_.rightShift);) {
      ++locator_.rightShift;
    }
    normalizePositions(positionBits);
  }

  /// Returns false for floats so small that flushing subnormals to zero would change their
  /// position.
  bool mapByValue(int positionBits) {
    if constexpr (std::is_floating_point_v<T>) {
      const double low = decodeKey<T>(locator_.lowKey);
      const double high = decodeKey<T>(locator_.highKey);
      const double magnitude = std::max(std::abs(low), std::abs(high));
      const double halfSpan = high / 2 - low / 2;
      if (magnitude == 0 || std::isinf(magnitude)) {
        return false;
      }
      constexpr int kIntegerBits = sizeof(T) == 4 ? 31 : 52;
      int exponent = kIntegerBits - getUpperExponent(magnitude);
      if (halfSpan > 0) {
        exponent = std::min(exponent, positionBits - 2 - getUpperExponent(halfSpan));
      }
      if (std::abs(exponent) > std::numeric_limits<T>::max_exponent - 8) {
        return false;
      }
      locator_.valueScale = std::ldexp(1.0, exponent);
      locator_.rightShift = 0;
      normalizePositions(positionBits);
    } else {
      mapByKey(positionBits);
    }
    return true;
  }

  EstimateErrorBounds computeErrorBounds() const {
    // Bins that start at `lowKey` have an estimate of 0, and no preceding key.
    const PooledVector<OrderedKey>& thresholds = locator_.thresholds;
    const std::size_t first =
        std::ranges::upper_bound(thresholds, locator_.lowKey) - thresholds.begin();
    EstimateErrorBounds worst{static_cast<std::int32_t>((first - 1) << locator_.fractionBits)};
    std::mutex mutex;
    parallelFor(thresholds.size() - first, kBinsPerTask, [&](std::size_t bin, std::size_t end) {
      const EstimateErrorBounds errors = computeErrorBoundsInRange(first + bin, end - bin);
      const std::lock_guard lock(mutex);
      worst = {std::max(worst.maxUnderestimate, errors.maxUnderestimate),
               std::max(worst.maxOverestimate, errors.maxOverestimate)};
    });
    return worst;
  }

  /// Uses the narrowest types, so that the loop vectorizes.
  EstimateErrorBounds computeErrorBoundsInRange(std::uint32_t firstBin, std::size_t count) const {
    EstimateErrorBounds errors;
    const OrderedKey* thresholds = locator_.thresholds.data() + firstBin;
    const std::uint32_t estimateUnitsPerBin = 1U << locator_.fractionBits;
    std::uint32_t start = firstBin * estimateUnitsPerBin;
    for (std::size_t i = 0; i < count; ++i, start += estimateUnitsPerBin) {
      const auto minimum = static_cast<UnsignedOfSameSize<T>>(thresholds[i]);
      errors = {std::max(errors.maxUnderestimate,
                         static_cast<std::int32_t>(start - computeScaledPosition(minimum))),
                std::max(errors.maxOverestimate,
                         static_cast<std::int32_t>(computeScaledPosition(minimum - 1) - start))};
    }
    return errors;
  }

  /// The number of thresholds that are in the same cell as the preceding threshold.
  std::size_t countCellCollisions() const {
    const PooledVector<OrderedKey>& thresholds = locator_.thresholds;
    std::atomic<std::size_t> total{0};
    parallelFor(thresholds.size() - 1, kBinsPerTask, [&](std::size_t bin, std::size_t end) {
      std::size_t count = 0;
      for (; bin < end; ++bin) {
        count += computeCell(thresholds[bin]) == computeCell(thresholds[bin + 1]) ? 1 : 0;
      }
      total += count;
    });
    return total;
  }

  void fillLookupTable() {
    std::atomic<bool> hasAmbiguousPosition{false};
    locator_.lookupTable.resize(computeCell(locator_.highKey) + 1);
    parallelFor(locator_.lookupTable.size(), kBinsPerTask,
                [&](std::uint32_t cell, std::uint32_t end) {
                  if (fillCells(cell, end)) {
                    hasAmbiguousPosition = true;
                  }
                });
    locator_.errorMargin = hasAmbiguousPosition ? 1 : 0;
  }

  /// Returns whether any threshold has the same position as the preceding key.
  bool fillCells(std::uint32_t cell, std::uint32_t end) {
    const PooledVector<OrderedKey>& thresholds = locator_.thresholds;
    const std::uint32_t fractionBits = locator_.fractionBits;
    // The cell of the key that precedes the threshold: the last cell to begin in an earlier bin.
    const auto cellBefore = [&](std::size_t bin) -> std::int64_t {
      return bin < thresholds.size() ? computeCell(thresholds[bin] - 1) : std::int64_t{1} << 32;
    };
    const auto precedesCell = [&](OrderedKey minimum) {
      return minimum == locator_.lowKey || computeCell(minimum - 1) < cell;
    };
    auto next = static_cast<std::uint32_t>(std::ranges::partition_point(thresholds, precedesCell) -
                                           thresholds.begin());
    bool hasAmbiguousPosition = false;
    for (std::int64_t nextCell = cellBefore(next); cell < end; ++cell) {
      const std::uint32_t firstBinEstimate = (next - 1) << fractionBits;
      std::uint32_t entry = firstBinEstimate;
      for (int edgesInside = 0; nextCell == cell; nextCell = cellBefore(++next)) {
        const std::uint32_t position = computeKeyPosition(thresholds[next]);
        if (position >> fractionBits != cell) {
          continue;
        }
        const std::uint32_t toCellEnd = (1U << fractionBits) - (position & locator_.fractionMask());
        entry =
            firstBinEstimate + (++edgesInside == 1 ? toCellEnd : BinLocator::kMultipleEdgesFlag);
        hasAmbiguousPosition |= position == computeKeyPosition(thresholds[next] - 1);
      }
      locator_.lookupTable[cell] = entry;
    }
    return hasAmbiguousPosition;
  }

  BinLocator& locator_;
};

}  // namespace

std::optional<std::uint32_t> BinLocator::searchThresholds(OrderedKey key) const {
  if (!containsKey(key)) {
    return std::nullopt;
  }
  return std::ranges::upper_bound(thresholds, key) - thresholds.begin() - 1;
}

std::uint32_t BinLocator::correctEstimate(std::uint32_t estimate, OrderedKey key) const {
  std::uint32_t bin = std::max((estimate & ~kMultipleEdgesFlag) >> fractionBits, 1U) - 1;
  const auto reaches = [&](std::uint32_t step) {
    return bin + step <= lastBin() && thresholds[bin + step] <= key;
  };
  std::uint32_t step = 1;
  for (; reaches(step); step *= 2) {
    bin += step;
  }
  for (step /= 2; step != 0; step /= 2) {
    bin += reaches(step) ? step : 0;
  }
  return bin;
}

BinLocator makeLocator(const EdgeKeys& edgeKeys, ValueType type, std::uint32_t maxLookupCellCount) {
  BinLocator locator = computeThresholds(edgeKeys, type);
  if (locator.lowKey <= locator.highKey) {
    visitType(type, [&](auto zero) {
      LocatorBuilder<decltype(zero)> fitter(locator);
      if (!fitter.fitSlope(edgeKeys)) {
        fitter.fitLookupTable(maxLookupCellCount);
      }
    });
  }
  return locator;
}

}  // namespace gpuhist
