#include "core/backend/TermBounds.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace gpuhist {
namespace {

constexpr int kDoublePrecision = std::numeric_limits<double>::digits;
constexpr int kMinNormalExponent = -1022;
constexpr int kMinSubnormalExponent = -1074;

}  // namespace

TermBounds::TermBounds(const ColumnSummary& summary, ValueType type) : fraction_(0) {
  if (summary.lowestBit == ColumnSummary::kNoBit) {
    return;
  }
  const double magnitude = std::max(std::abs(decodeNearestDouble(type, summary.minimum)),
                                    std::abs(decodeNearestDouble(type, summary.maximum)));
  fraction_ = std::frexp(magnitude, &bits_.high);
  bits_.low = summary.lowestBit;
  const int span = bits_.high - bits_.low;
  precision_ = span == 1 ? 0 : std::min(span, getPrecision(type));
}

TermBounds TermBounds::fromMagnitudeRange(double minimum, double maximum) {
  TermBounds bounds;
  bounds.fraction_ = std::frexp(std::max(minimum, maximum), &bounds.bits_.high);
  bounds.bits_.low = std::max(std::ilogb(minimum), kMinNormalExponent) - (kDoublePrecision - 1);
  bounds.precision_ = kDoublePrecision;
  return bounds;
}

TermBounds TermBounds::operator*(const TermBounds& other) const {
  TermBounds product;
  const double rounded = fraction_ * other.fraction_;
  int exponent = 0;
  product.fraction_ = rounded == 0 ? 0 : std::frexp(std::nextafter(rounded, 1.0), &exponent);
  product.bits_ = {bits_.low + other.bits_.low, bits_.high + other.bits_.high + exponent};
  product.precision_ = precision_ + other.precision_;
  return product;
}

TermBounds TermBounds::roundedToDouble() const {
  TermBounds rounded = *this;
  rounded.bits_.low = std::max(bits_.low, kMinSubnormalExponent);
  if (bits_.high <= kMinNormalExponent) {
    // Rounding to a subnormal can carry into the next bit.
    rounded.bits_.high = std::max(bits_.high, kMinSubnormalExponent) + 1;
  }
  rounded.precision_ = std::min(precision_, kDoublePrecision);
  return rounded;
}

bool TermBounds::fitsDouble() const {
  return fraction_ == 0 || (precision_ <= kDoublePrecision && bits_.low >= kMinSubnormalExponent);
}

bool TermBounds::canUnderflow() const {
  return fraction_ != 0 && bits_.low < kMinSubnormalExponent;
}

std::optional<BitRange> TermBounds::bits() const {
  return fraction_ == 0 ? std::nullopt : std::optional(bits_);
}

}  // namespace gpuhist
