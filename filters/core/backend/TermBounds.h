#pragma once

#include <optional>

#include "core/backend/Backend.h"

namespace gpuhist {

/// Bounds on a set of terms, sufficient to derive their `BitRange` and that of their products.
class TermBounds {
public:
  /// Bounds for terms that are all 1.
  TermBounds() = default;
  /// Bounds for the values of a column. `summary` must include the lowest bit.
  TermBounds(const ColumnSummary& summary, ValueType type);
  /// Bounds for doubles that are zero or whose magnitudes lie between the two arguments.
  static TermBounds fromMagnitudeRange(double minimum, double maximum);

  /// Bounds for the products of one term from each operand, both exact and rounded to 53 bits.
  TermBounds operator*(const TermBounds& other) const;
  /// Bounds for the terms after the rounding that `SumTerm::roundToDouble` specifies.
  TermBounds roundedToDouble() const;
  /// Whether rounding to double is exact for all terms.
  bool fitsDouble() const;
  /// Whether rounding to double can leave a term with fewer than 53 bits.
  bool canUnderflow() const;
  /// Returns `std::nullopt` if all terms are zero.
  std::optional<BitRange> bits() const;

private:
  /// No magnitude exceeds fraction_ * 2^bits_.high. The fraction is 0 or in [0.5, 1).
  double fraction_ = 0.5;
  BitRange bits_;
  /// The maximum number of significant bits in a term; 0 if all terms are powers of two.
  int precision_ = 0;
};

}  // namespace gpuhist
