#include "core/statistics/MomentAccumulator.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <utility>

#include "core/base/ParallelFor.h"
#include "core/execution/DerivedColumns.h"
#include "core/numeric/Rounding.h"
#include "core/numeric/StandardDeviation.h"

namespace gpuhist {
namespace {

constexpr std::int64_t kNoExtremum = std::numeric_limits<std::int64_t>::max();

/// `roundedTotals` is empty if `totals` cannot be rounded to doubles without underflow.
PooledVector<double> computeAverages(const ExactSums& totals,
                                     const PooledVector<double>& roundedTotals,
                                     const ExactSums& weights) {
  const PooledVector<double> roundedWeights = roundSums(weights);
  return tabulate(roundedWeights.size(), [&](std::size_t bin) {
    const double weight = roundedWeights[bin];
    if (weight == 0) {
      return kNan;
    }
    return roundedTotals.empty() || std::isinf(weight) || std::isinf(roundedTotals[bin])
               ? divideSums(totals, bin, weights, bin)
               : roundedTotals[bin] / weight;
  });
}

}  // namespace

BinPass MomentAccumulator::planPass(const StatisticInput& input) {
  return planPass(input.binning, input.values, input.weightBounds,
                  input.passRunner.computeTermBounds(input.binning.tuples, input.values));
}

BinPass MomentAccumulator::planPass(const BinMapping& binning, const ColumnPtr& valueColumn,
                                    const TermBounds& weight, const TermBounds& value) {
  const TermBounds product = weight * value;
  const bool rounds = !product.fitsDouble();
  const std::array<TermBounds, SumCount> bounds{
      weight, rounds ? product.roundedToDouble() : product, product, product * value};
  const std::array<int, SumCount> powers{0, 1, 1, 2};

  BinPass pass{binning, valueColumn, {}, complete_};
  for (std::size_t sum = 0; sum < sumCount(); ++sum) {
    const std::optional<BitRange> bits = bounds[sum].bits();
    sums_[sum].extendBitRange(bits);
    if (sum != First || rounds) {
      pass.terms.push_back({powers[sum], sum == Total && rounds, bits.value_or(BitRange{})});
    }
  }
  if (product.canUnderflow()) {
    underflowError_.extendBitRange(uniteBitRanges(*product.bits(), pass.terms[Total].bits));
  }
  return pass;
}

void MomentAccumulator::accumulate(const StatisticInput& input,
                                   std::optional<BinAccumulators>& counts) {
  const BinPass pass = planPass(input);
  BinAccumulators bins = input.passRunner.bin(pass);
  // Unweighted sums are the counts, unless a non-finite value excluded a tuple.
  if (!counts && !pass.binning.tuples.weight &&
      sumAllBins(bins.sums[Weight]).digits.front() == bins.tupleCounts.binned) {
    counts = BinAccumulators{bins.tupleCounts, {bins.sums[Weight]}, {}, {}};
  }
  add(pass, std::move(bins), input.passRunner);
}

void MomentAccumulator::add(const BinPass& pass, BinAccumulators bins,
                            CachingPassRunner& passRunner) {
  if (pass.binning.tuples.weight && underflowError_.hasNonzeroTerms()) {
    addUnderflowError(pass, passRunner);
  }
  if (complete_) {
    const bool totalIsExact = !pass.terms[Total].roundToDouble;
    sums_[First].add(totalIsExact ? bins.sums[Total] : std::move(bins.sums[First]));
    sums_[Second].add(std::move(bins.sums.back()));
    addExtrema(pass.valueColumn->type(), bins);
  }
  sums_[Weight].add(std::move(bins.sums[Weight]));
  sums_[Total].add(std::move(bins.sums[Total]));
}

void MomentAccumulator::addUnderflowError(BinPass pass, CachingPassRunner& passRunner) {
  const TupleColumns& tuples = pass.binning.tuples;
  const TermBounds product = passRunner.computeTermBounds(tuples, tuples.weight) *
                             passRunner.computeTermBounds(tuples, pass.valueColumn);
  if (!product.canUnderflow()) {
    return;
  }
  pass.valueColumn = selectUnderflowingValues(pass.valueColumn, tuples.weight);
  pass.terms = {pass.terms[Weight], pass.terms[Total], {1, false, *product.bits()}};
  pass.findMinMax = false;
  BinAccumulators bins = passRunner.bin(pass);
  PooledVector<std::int64_t>& roundedDigits = bins.sums[Total].digits;
  std::ranges::transform(roundedDigits, roundedDigits.begin(), std::negate());
  underflowError_.add(std::move(bins.sums[Total]));
  underflowError_.add(std::move(bins.sums[First]));
}

void MomentAccumulator::addExtrema(ValueType type, const BinAccumulators& bins) {
  extrema_.resize(2 * bins.minimum.size(), kNoExtremum);
  parallelFor(bins.minimum.size(), kBinsPerTask, [&](std::uint64_t bin, std::uint64_t end) {
    for (; bin < end; ++bin) {
      if (bins.minimum[bin] <= bins.maximum[bin]) {
        std::int64_t* minAndMax = &extrema_[2 * bin];
        minAndMax[0] =
            std::min(minAndMax[0], encodeSignedKey(decodeNearestDouble(type, bins.minimum[bin])));
        minAndMax[1] =
            std::min(minAndMax[1], encodeSignedKey(-decodeNearestDouble(type, bins.maximum[bin])));
      }
    }
  });
}

void MomentAccumulator::synchronize(Collectives& ranks) {
  for (std::size_t sum = 0; sum < sumCount(); ++sum) {
    sums_[sum].allReduceBitRange(ranks);
  }
  underflowError_.allReduceBitRange(ranks);
}

std::size_t MomentAccumulator::getBytesPerBin(std::size_t groupCount) const {
  const std::size_t columnCount = complete_ ? 5 : 2;
  std::size_t bytes = columnCount * sizeof(double) * groupCount;
  bytes += complete_ ? 2 * sizeof(std::int64_t) : 0;
  bytes += underflowError_.hasNonzeroTerms() ? underflowError_.bytesPerBin() : 0;
  for (std::size_t sum = 0; sum < sumCount(); ++sum) {
    bytes += sums_[sum].bytesPerBin();
  }
  return bytes;
}

std::vector<StatisticColumn> MomentAccumulator::finishScan(std::size_t binCount,
                                                           Collectives& ranks) {
  std::vector<StatisticColumn> columns;
  const ExactSums weights = sums_[Weight].collect(binCount, ranks);
  ExactSums totals = sums_[Total].collect(binCount, ranks);
  columns.push_back({"total", roundSums(totals), 0});
  if (underflowError_.hasNonzeroTerms()) {
    addSums(totals, underflowError_.collect(binCount, ranks));
    columns.push_back({"average", computeAverages(totals, {}, weights), kNan});
  } else {
    columns.push_back({"average", computeAverages(totals, columns.front().values, weights), kNan});
  }
  if (!complete_) {
    return columns;
  }
  ExactSums first = sums_[First].collect(binCount, ranks);
  ExactSums second = sums_[Second].collect(binCount, ranks);
  columns.push_back(
      {"stddev", computeStandardDeviations(weights, std::move(first), std::move(second)), kNan});

  extrema_.resize(2 * binCount, kNoExtremum);
  ranks.minimum(extrema_);
  const PooledVector<std::int64_t> extrema = std::exchange(extrema_, {});
  const auto decodeExtrema = [&](std::size_t first, double sign) {
    return tabulate(binCount, [&](std::size_t bin) {
      const std::int64_t order = extrema[2 * bin + first];
      return order == kNoExtremum ? kNan : sign * decodeSignedKey(order);
    });
  };
  columns.push_back({"min", decodeExtrema(0, 1), kNan});
  columns.push_back({"max", decodeExtrema(1, -1), kNan});
  return columns;
}

}  // namespace gpuhist
