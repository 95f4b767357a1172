#include "core/engine/ResultAssembly.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/base/ParallelFor.h"
#include "core/numeric/Rounding.h"

namespace gpuhist {
namespace {

PooledVector<double> computeFractions(const ExactSums& sums, const ExactSums& total) {
  const double roundedTotal = roundSums(total).front();
  if (roundedTotal == 0) {
    return makeFilledVector(sums.binCount(), 0.0);
  }
  PooledVector<double> fractions = roundSums(sums);
  parallelFor(fractions.size(), kBinsPerTask, [&](std::uint64_t bin, std::uint64_t end) {
    for (; bin < end; ++bin) {
      const bool overflows = std::isinf(roundedTotal) || std::isinf(fractions[bin]);
      fractions[bin] =
          (overflows ? divideSums(sums, bin, total, 0) : fractions[bin] / roundedTotal) + 0.0;
    }
  });
  return fractions;
}

/// The bin's index on each axis.
using AxisIndices = std::vector<std::size_t>;

/// Rounds each division to 53 bits, without intermediate overflow or underflow.
double computeExtendedRangeDensity(ExtendedRangeDouble weight, ExtendedRangeDouble total,
                                   const std::vector<ResolvedAxis>& axes,
                                   const AxisIndices& indices) {
  ExtendedRangeDouble density{weight.significand / total.significand,
                              weight.exponent - total.exponent};
  for (std::size_t axis = 0; axis < axes.size(); ++axis) {
    const double low = axes[axis].edges[indices[axis]];
    const double high = axes[axis].edges[indices[axis] + 1];
    if (std::isinf(low) || std::isinf(high)) {
      return 0;
    }
    const bool overflows = std::isinf(high - low);
    int exponent = 0;
    density.significand /= std::frexp(overflows ? high / 2 - low / 2 : high - low, &exponent);
    density.exponent -= exponent + (overflows ? 1 : 0);
  }
  return std::ldexp(density.significand, density.exponent);
}

PooledVector<double> computeDensities(const ExactSums& weights, const ExactSums& total,
                                      const std::vector<ResolvedAxis>& axes) {
  const double roundedTotal = roundSums(total).front();
  if (roundedTotal == 0) {
    return makeFilledVector(weights.binCount(), 0.0);
  }
  PooledVector<double> values = roundSums(weights);
  parallelFor(values.size(), kBinsPerTask, [&](std::uint64_t bin, std::uint64_t end) {
    AxisIndices indices(axes.size());
    for (std::size_t axis = 0, rest = bin; axis < axes.size(); ++axis) {
      indices[axis] = rest % axes[axis].binCount();
      rest /= axes[axis].binCount();
    }
    for (; bin < end; ++bin) {
      double density = values[bin] / roundedTotal;
      double minMagnitude = std::abs(density);
      for (std::size_t axis = 0; axis < axes.size(); ++axis) {
        density /= axes[axis].edges[indices[axis] + 1] - axes[axis].edges[indices[axis]];
        minMagnitude = std::min(minMagnitude, std::abs(density));
      }
      if (values[bin] != 0 && !(std::isnormal(minMagnitude) && std::isfinite(density))) {
        density = computeExtendedRangeDensity(roundToExtendedRange(weights, bin),
                                              roundToExtendedRange(total, 0), axes, indices);
      }
      values[bin] = density + 0.0;
      for (std::size_t axis = 0; axis < axes.size() && ++indices[axis] == axes[axis].binCount();
           ++axis) {
        indices[axis] = 0;
      }
    }
  });
  return values;
}

template <class T>
void append(PooledVector<T>& values, PooledVector<T> additional) {
  if (values.empty()) {
    values = std::move(additional);
  } else {
    values.insert(values.end(), additional.begin(), additional.end());
  }
}

template <class T>
void append(BinValues& values, PooledVector<T> additional) {
  if (!std::holds_alternative<PooledVector<T>>(values)) {
    values = PooledVector<T>();
  }
  append(std::get<PooledVector<T>>(values), std::move(additional));
}

void appendValues(Histogram& histogram, ExactSums weights, const HistogramOptions& options) {
  const bool accumulates = options.accumulation != Accumulation::None;
  ExactSums cumulative;
  if (accumulates) {
    cumulative = computePrefixSums(weights, options.accumulation == Accumulation::Descending);
  }
  if (options.normalize || options.density) {
    const ExactSums total = sumAllBins(weights);
    append(histogram.values, options.density ? computeDensities(weights, total, histogram.axes)
                                             : computeFractions(weights, total));
    append(histogram.accumulation, computeFractions(cumulative, total));
  } else if (options.weighted) {
    append(histogram.values, roundSums(weights));
    append(histogram.accumulation, roundSums(cumulative));
  } else {
    append(histogram.values, std::move(weights.digits));
    append(histogram.accumulation, std::move(cumulative.digits));
  }
}

/// Appends the column at `columnIndex` of all `components`, interleaved. Pads earlier groups in
/// which the array or some of its components were missing.
void appendStatistic(ArrayStatistics& array, std::size_t columnIndex,
                     std::vector<std::vector<StatisticColumn>>& components,
                     std::size_t previousBinCount) {
  StatisticColumn& firstComponent = components.front()[columnIndex];
  const double emptyValue = firstComponent.emptyValue;
  if (columnIndex == array.columns.size()) {
    array.columns.push_back({firstComponent.name, {}, emptyValue});
  }
  PooledVector<double>& values = array.columns[columnIndex].values;
  const std::size_t binCount = firstComponent.values.size();
  const std::size_t width = components.size();
  if (width == 1 && previousBinCount == 0) {
    values = std::move(firstComponent.values);
    return;
  }
  if (width != array.componentCount) {
    PooledVector<double> widened(previousBinCount * width, emptyValue);
    for (std::size_t index = 0; index < values.size(); ++index) {
      widened[index / array.componentCount * width + index % array.componentCount] = values[index];
    }
    values = std::move(widened);
  }
  values.resize((previousBinCount + binCount) * width, emptyValue);
  for (std::size_t component = 0; component < width; ++component) {
    const PooledVector<double> componentValues =
        std::move(components[component][columnIndex].values);
    for (std::size_t bin = 0; bin < binCount; ++bin) {
      values[(previousBinCount + bin) * width + component] = componentValues[bin];
    }
  }
}

/// Returns the array called `name`, inserting it in output order if it is missing.
ArrayStatistics& findOrInsertArray(std::vector<ArrayStatistics>& arrays, const std::string& name,
                                   const std::vector<std::string>& requested) {
  const auto makeSortKey = [&requested](const std::string& arrayName) {
    const auto index = std::ranges::find(requested, arrayName);
    return std::pair(index == requested.end() ? -1 : index - requested.begin(), arrayName);
  };
  auto position = std::ranges::partition_point(arrays, [&](const ArrayStatistics& array) {
    return makeSortKey(array.name) < makeSortKey(name);
  });
  if (position == arrays.end() || position->name != name) {
    position = arrays.emplace(position);
    position->name = name;
  }
  return *position;
}

}  // namespace

void appendBins(Histogram& histogram, ReducedBins reduced, const HistogramOptions& options) {
  const std::size_t previousBinCount = histogram.tupleCounts.size() * reduced.weights.binCount();
  histogram.tupleCounts.push_back(reduced.tupleCounts);
  histogram.duplicateCounts.push_back(reduced.duplicateCount);
  appendValues(histogram, std::move(reduced.weights), options);
  for (auto& [name, components] : reduced.statistics) {
    ArrayStatistics& array = findOrInsertArray(histogram.statistics, name, options.statisticArrays);
    for (std::size_t column = 0; column < components.front().size(); ++column) {
      appendStatistic(array, column, components, previousBinCount);
    }
    array.componentCount = components.size();
  }
}

}  // namespace gpuhist
