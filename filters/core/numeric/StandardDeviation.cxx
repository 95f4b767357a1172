#include "core/numeric/StandardDeviation.h"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "core/numeric/Rounding.h"

namespace gpuhist {
namespace {

/// An integer in base 2^32, least significant digit first. The storage is reused across bins.
using Digits = std::vector<std::int64_t>;

/// Adds `sign` * `left` * `right` to `sum` without propagating carries. Both factors are
/// non-negative.
void addProduct(const Digits& left, const Digits& right, std::int64_t sign, Digits& sum) {
  for (std::size_t i = 0; i < left.size(); ++i) {
    const auto factor = static_cast<std::uint64_t>(left[i]);
    std::uint64_t carried = 0;
    for (std::size_t j = 0; factor != 0 && j < right.size(); ++j) {
      carried += factor * static_cast<std::uint64_t>(right[j]);
      sum[i + j] += sign * static_cast<std::int64_t>(carried & 0xffffffff);
      carried >>= 32U;
    }
    sum[i + right.size()] += sign * static_cast<std::int64_t>(carried);
  }
}

/// Evaluates sqrt(W S2 - S1^2) / |W|. Both products must have the same unit.
PooledVector<double> computeAlignedDeviations(const ExactSums& weights,
                                              const ExactSums& firstMoments,
                                              const ExactSums& secondMoments) {
  PooledVector<double> deviations(weights.binCount());
  parallelFor(deviations.size(), kBinsPerTask / 32, [&](std::size_t bin, std::size_t end) {
    Digits weight;
    Digits first;
    Digits second;
    Digits numerator;
    const auto computeDeviation = [&] {
      const bool weightIsNegative = getBinMagnitude(weights, bin, weight);
      if (weight.empty()) {
        return kNan;
      }
      const bool secondIsNegative = getBinMagnitude(secondMoments, bin, second);
      getBinMagnitude(firstMoments, bin, first);
      numerator.assign(std::max(weight.size() + second.size(), 2 * first.size()) + 1, 0);
      addProduct(weight, second, weightIsNegative == secondIsNegative ? 1 : -1, numerator);
      addProduct(first, first, -1, numerator);
      propagateCarries(numerator.data(), numerator.size());
      if (numerator.back() < 0) {
        return kNan;
      }
      const LeadingBits square = getLeadingBits(numerator, 2 * firstMoments.bits.low);
      const LeadingBits divisor = getLeadingBits(weight, weights.bits.low);
      const int odd = square.exponent & 1;
      return std::ldexp(std::sqrt(static_cast<double>(square.bits) * (1 + odd)) /
                            static_cast<double>(divisor.bits),
                        (square.exponent - odd) / 2 - divisor.exponent);
    };
    for (; bin < end; ++bin) {
      deviations[bin] = computeDeviation();
    }
  });
  return deviations;
}

}  // namespace

PooledVector<double> computeStandardDeviations(const ExactSums& weights, ExactSums firstMoments,
                                               ExactSums secondMoments) {
  const BitRange first = firstMoments.bits;
  const BitRange second = secondMoments.bits;
  const int firstLow = std::min(first.low, (weights.bits.low + second.low) >> 1);
  return computeAlignedDeviations(
      weights, widenSums(std::move(firstMoments), {firstLow, first.high}),
      widenSums(std::move(secondMoments), {2 * firstLow - weights.bits.low, second.high}));
}

}  // namespace gpuhist
