#include "core/quantile/Quantiles.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>

#include "core/quantile/QuantileSelection.h"

namespace gpuhist {
namespace {

using UnweightedSelection = QuantileSelection<std::int64_t>;

/// The two targets whose values are averaged to give a quantile. The values differ only on a tie.
template <class Weight>
using OrderStatisticPair = std::array<Weight, 2>;

/// The quantile's cumulative weight is `floorWeight` if `isExact`, or else in the open interval
/// from `floorWeight` to the next integer.
template <class Weight>
OrderStatisticPair<Weight> makeTargetPair(const Weight& floorWeight, bool isExact,
                                          const Weight& total) {
  return {floorWeight + (isExact && floorWeight > 0 ? 0 : 1),
          floorWeight + (floorWeight < total ? 1 : 0)};
}

template <class Weight>
OrderStatisticPair<Weight> computePercentileTargets(double percentage, const Weight& total) {
  constexpr int kPrecision = 53;
  int exponent = 0;
  const auto numerator =
      static_cast<std::int64_t>(std::ldexp(std::frexp(percentage, &exponent), kPrecision));
  // total * percentage / 100 = product / (100 * 2^shift)
  const BigInt product = BigInt(total) * numerator;
  const int shift = kPrecision - exponent;
  const BigInt floorWeight = (product >> shift) / 100;
  return makeTargetPair(static_cast<Weight>(floorWeight), (floorWeight * 100 << shift) == product,
                        total);
}

OrderStatisticPair<std::int64_t> computeEqualFrequencyTargets(std::int64_t edgeIndex,
                                                              std::int64_t count,
                                                              std::int64_t total) {
  const std::int64_t remainder = total % count * edgeIndex;
  return makeTargetPair(total / count * edgeIndex + remainder / count, remainder % count == 0,
                        total);
}

template <class Weight>
Quantile computeQuantile(const QuantileSelection<Weight>& selection,
                         const OrderStatisticPair<Weight>& targets) {
  const ExactValue lower = selection.getTargetValue(targets[0]);
  const ExactValue upper = selection.getTargetValue(targets[1]);
  const double nearest = computeRoundedMidpoint(lower, upper);
  return {nearest, std::min(nearest, upper.below), std::max(nearest, lower.roundUpToDouble())};
}

template <class Weight>
ReductionPtr makeSelection(const SampleFilter& sampleFilter,
                           typename QuantileSelection<Weight>::TargetSelector selectTargets,
                           typename QuantileSelection<Weight>::ResultCallback report) {
  if (sampleFilter.isEmpty()) {
    return nullptr;
  }
  return std::make_unique<QuantileSelection<Weight>>(sampleFilter, std::move(selectTargets),
                                                     std::move(report));
}

template <class Weight>
ReductionPtr selectPercentiles(const SampleFilter& sampleFilter,
                               const std::vector<double>& percentages,
                               const std::function<void(const std::vector<Quantile>&)>& report) {
  const auto selectTargets = [percentages](const Weight& total) {
    std::vector<Weight> allTargets;
    for (const double percentage : percentages) {
      const OrderStatisticPair<Weight> targets = computePercentileTargets(percentage, total);
      allTargets.insert(allTargets.end(), targets.begin(), targets.end());
    }
    return allTargets;
  };
  return makeSelection<Weight>(
      sampleFilter, selectTargets,
      [percentages, report](const QuantileSelection<Weight>& selection) {
        std::vector<Quantile> quantiles;
        quantiles.reserve(percentages.size());
        for (const double percentage : percentages) {
          quantiles.push_back(
              computeQuantile(selection, computePercentileTargets(percentage, selection.total())));
        }
        report(quantiles);
      });
}

/// A fractional index into the sorted samples. `upperWeight` is the weight of the second target's
/// value.
struct InterpolationIndex {
  OrderStatisticPair<std::int64_t> targets;
  double upperWeight;
};

InterpolationIndex computeInterpolationIndex(double fraction, std::int64_t total) {
  const double index = static_cast<double>(total - 1) * fraction;
  const double upperWeight = index - std::floor(index);
  const std::int64_t target = static_cast<std::int64_t>(index) + 1;
  return {{target, upperWeight > 0 ? target + 1 : target}, upperWeight};
}

}  // namespace

ReductionPtr findPercentiles(const SampleFilter& sampleFilter, bool weighted,
                             const std::vector<double>& percentages,
                             const std::function<void(const std::vector<Quantile>&)>& report) {
  if (weighted) {
    return selectPercentiles<BigInt>(sampleFilter, percentages, report);
  }
  return selectPercentiles<std::int64_t>(sampleFilter, percentages, report);
}

ReductionPtr findEqualFrequencyQuantiles(const SampleFilter& sampleFilter, std::int64_t count,
                                         const std::function<void(PooledVector<double>)>& report) {
  const auto selectTargets = [count](std::int64_t total) {
    std::vector<std::int64_t> allTargets;
    for (std::int64_t edgeIndex = 1; edgeIndex < count; ++edgeIndex) {
      for (const std::int64_t target : computeEqualFrequencyTargets(edgeIndex, count, total)) {
        if (allTargets.empty() || target > allTargets.back()) {
          allTargets.push_back(target);
        }
      }
    }
    return allTargets;
  };
  const auto reportQuantiles = [count, report](const UnweightedSelection& selection) {
    PooledVector<double> values = tabulate(count - 1, [&](std::int64_t quantileIndex) {
      return computeQuantile(selection, computeEqualFrequencyTargets(quantileIndex + 1, count,
                                                                     selection.total()))
          .nearest;
    });
    values.erase(std::unique(values.begin(), values.end()), values.end());
    report(std::move(values));
  };
  return makeSelection<std::int64_t>(sampleFilter, selectTargets, reportQuantiles);
}

ReductionPtr findInterpolatedQuantiles(
    const SampleFilter& sampleFilter, const AxisScale& scale, const std::vector<double>& fractions,
    const std::function<void(std::int64_t, const std::vector<double>&)>& report) {
  const auto selectTargets = [fractions](std::int64_t total) {
    std::vector<std::int64_t> allTargets;
    for (const double fraction : fractions) {
      const OrderStatisticPair<std::int64_t> targets =
          computeInterpolationIndex(fraction, total).targets;
      allTargets.insert(allTargets.end(), targets.begin(), targets.end());
    }
    return allTargets;
  };
  return makeSelection<std::int64_t>(
      sampleFilter, selectTargets, [=](const UnweightedSelection& selection) {
        std::vector<double> values;
        for (const double fraction : fractions) {
          const auto [targets, upperWeight] =
              computeInterpolationIndex(fraction, selection.total());
          const double from =
              scale.convertToScale(selection.getTargetValue(targets[0]).roundToNearestDouble());
          const double to =
              scale.convertToScale(selection.getTargetValue(targets[1]).roundToNearestDouble());
          const double halfDifference = to / 2 - from / 2;
          values.push_back(upperWeight < 0.5 ? from + halfDifference * (2 * upperWeight)
                                             : to - halfDifference * (2 * (1 - upperWeight)));
        }
        report(selection.total(), values);
      });
}

}  // namespace gpuhist
