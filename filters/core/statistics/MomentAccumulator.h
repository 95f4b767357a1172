#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "core/backend/TermBounds.h"
#include "core/distributed/DistributedSums.h"
#include "core/statistics/Statistic.h"

namespace gpuhist {

/// The total, average, standard deviation, minimum and maximum, from exact sums in a single scan.
class MomentAccumulator final : public Statistic {
public:
  /// If `complete` is false, only the total and the average are computed.
  explicit MomentAccumulator(bool complete) : complete_(complete) {}

  void prepare(const StatisticInput& input) override { planPass(input); }
  void accumulate(const StatisticInput& input, std::optional<BinAccumulators>& counts) override;
  void synchronize(Collectives& ranks) override;
  std::vector<StatisticColumn> finishScan(std::size_t binCount, Collectives& ranks) override;
  std::size_t getBytesPerBin(std::size_t groupCount) const override;

  // The two halves of `accumulate`, for a caller that derives the bounds and runs the pass itself.

  /// Returns the pass for one batch, and extends the bit ranges of the sums. Idempotent.
  BinPass planPass(const BinMapping& binning, const ColumnPtr& valueColumn,
                   const TermBounds& weight, const TermBounds& value);
  /// Adds the result of a planned pass. If its products can underflow, this runs one more pass.
  void add(const BinPass& pass, BinAccumulators bins, CachingPassRunner& passRunner);

private:
  /// Sums of the weight, the rounded weight x value, the exact weight x value, and weight x
  /// value^2.
  enum Sum { Weight, Total, First, Second, SumCount };

  std::size_t sumCount() const { return complete_ ? SumCount : First; }
  BinPass planPass(const StatisticInput& input);
  void addUnderflowError(BinPass pass, CachingPassRunner& passRunner);
  void addExtrema(ValueType type, const BinAccumulators& bins);

  bool complete_;
  std::array<DistributedSums, SumCount> sums_;
  /// The exact minus the rounded weight x value, over the products that underflow. The average
  /// includes it, because it can be representable where those products are not.
  DistributedSums underflowError_;
  /// Two `encodeSignedKey` encodings per bin: of the minimum, and of the negated maximum.
  PooledVector<std::int64_t> extrema_;
};

}  // namespace gpuhist
