#pragma once

#include <limits>

#include "core/axis/HistogramOptions.h"

namespace gpuhist {

constexpr double kMaxDouble = std::numeric_limits<double>::max();

/// Both ends are finite, and low <= high.
struct Range {
  double low = 0;
  double high = 1;
};

/// Converts between data units and the scale units in which bins are uniform.
struct AxisScale {
  Scale kind = Scale::Linear;
  double linearThreshold = 1;

  /// The minimum finite value in the scale's domain.
  double getMinValue() const {
    return kind == Scale::Log ? std::numeric_limits<double>::denorm_min() : -kMaxDouble;
  }
  double convertToScale(double value) const;
  /// The result is clamped to the scale's finite domain. Integer powers of ten are exact.
  double convertToData(double position) const;
  /// The midpoint in scale units, converted to data units. If one argument is infinite, returns the
  /// other; if both are, 0.
  double computeMidpoint(double low, double high) const;
};

}  // namespace gpuhist
