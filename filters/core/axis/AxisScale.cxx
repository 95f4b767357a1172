#include "core/axis/AxisScale.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <numbers>
#include <string>

#include "core/numeric/ExactValue.h"

namespace gpuhist {
namespace {

double computePowerOfTen(double exponent) {
  constexpr double kMaxDecimalExponent = 400;
  if (std::abs(exponent) < kMaxDecimalExponent && static_cast<int>(exponent) == exponent) {
    // strtod is correctly rounded, which pow does not guarantee.
    return std::strtod(("1e" + std::to_string(static_cast<int>(exponent))).c_str(), nullptr);
  }
  return std::pow(10.0, exponent);
}

double computeSymlog(double magnitude, double threshold) {
  const double ratio = magnitude / threshold;
  if (ratio < 1) {
    return std::log1p(ratio) / std::numbers::ln10;
  }
  return std::isinf(ratio) ? std::log10(magnitude) - std::log10(threshold) : std::log10(1 + ratio);
}

double computeInverseSymlog(double position, double threshold) {
  const double ratio =
      position < 1 ? std::expm1(position * std::numbers::ln10) : computePowerOfTen(position) - 1;
  return std::isinf(ratio) ? computePowerOfTen(position + std::log10(threshold))
                           : ratio * threshold;
}

}  // namespace

double AxisScale::convertToScale(double value) const {
  switch (kind) {
    case Scale::Log:
      return std::log10(value);
    case Scale::Symlog:
      return std::copysign(computeSymlog(std::abs(value), linearThreshold), value);
    default:
      return value;
  }
}

double AxisScale::convertToData(double position) const {
  double value = position;
  if (kind == Scale::Log) {
    value = computePowerOfTen(position);
  } else if (kind == Scale::Symlog) {
    value = std::copysign(computeInverseSymlog(std::abs(position), linearThreshold), position);
  }
  return std::clamp(value, getMinValue(), kMaxDouble) + 0.0;
}

double AxisScale::computeMidpoint(double low, double high) const {
  if (std::isinf(low) || std::isinf(high)) {
    return std::isfinite(low) ? low : (std::isfinite(high) ? high : 0);
  }
  if (kind == Scale::Linear) {
    return computeRoundedMidpoint(low, high);
  }
  if (kind == Scale::Log && std::isnormal(low * high)) {
    return std::sqrt(low * high);
  }
  return std::clamp(
      convertToData(computeRoundedMidpoint(convertToScale(low), convertToScale(high))), low, high);
}

}  // namespace gpuhist
