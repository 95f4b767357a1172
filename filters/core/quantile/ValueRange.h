#pragma once

#include <array>
#include <cstddef>
#include <optional>

#include "core/axis/AxisScale.h"
#include "core/execution/ScanScheduler.h"

namespace gpuhist {

/// Selects the samples of one axis whose keys are in [`minimum`, `maximum`], among tuples that are
/// not duplicates, skipped or NaN.
struct SampleFilter {
  std::size_t axis = 0;
  ValueType type = ValueType::Float64;
  OrderedKey minimum = 1;
  OrderedKey maximum = 0;
  /// Whether there may be 64-bit integer samples between the values of two adjacent keys.
  bool hasIntegersBetweenKeys = false;
  /// Whether such integers between `maximum` and the next key are included.
  bool extendsToNextKey = false;
  /// With several time steps, each scan may have to load them again.
  bool isSingleTimeStep = true;

  bool isEmpty() const { return minimum > maximum; }
  SampleFilter restrictToRange(Range range, bool includesUpper) const;
};

/// The range of the finite values of one axis, over all batches, time steps, ranks and value types.
class ValueRange {
public:
  ValueRange(std::size_t axis, std::size_t stepCount) : axis_(axis), stepCount_(stepCount) {}

  /// Returns the reduction that computes this object, which must outlive the reduction.
  ReductionPtr makeReduction();

  /// Rounded outward to doubles; empty if there are no such values.
  std::optional<Range> range(bool onlyPositive) const;
  /// Selects all finite samples, in their own type, or in Float64 if they have several types.
  SampleFilter makeSampleFilter() const;
  /// Whether there are values, and all of them have integer types.
  bool hasOnlyIntegers() const;

private:
  class Reduction;
  static constexpr std::size_t kTypeCount = static_cast<std::size_t>(ValueType::Float64) + 1;

  std::size_t axis_;
  std::size_t stepCount_;
  std::array<ColumnSummary, kTypeCount> byType_;
};

}  // namespace gpuhist
