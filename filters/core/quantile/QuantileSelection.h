#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <type_traits>
#include <vector>

#include "core/axis/KeyInterval.h"
#include "core/distributed/DistributedSums.h"
#include "core/numeric/BigInt.h"
#include "core/numeric/ExactValue.h"
#include "core/quantile/SampleGatherer.h"
#include "core/quantile/ValueRange.h"

namespace gpuhist {

/// Finds the values at which the cumulative weight of the sorted samples reaches given targets.
/// Each scan refines the key intervals that contain a target by binning them. Intervals with few
/// samples are gathered and sorted instead. If a sorted index covers all samples, the values
/// are read from it after the first scan.
///
/// `Weight` is `std::int64_t` for tuple counts, or `BigInt` for weights, which are non-negative and
/// in an arbitrary unit.
template <class Weight>
class QuantileSelection final : public MultiPassReduction {
public:
  /// Returns targets in [1, total], in any order.
  using TargetSelector = std::function<std::vector<Weight>(const Weight& total)>;
  using ResultCallback = std::function<void(const QuantileSelection&)>;

  /// `sampleFilter` must not be empty. If its total weight is zero, neither callback is called.
  QuantileSelection(const SampleFilter& sampleFilter, TargetSelector selectTargets,
                    ResultCallback report);

  const Weight& total() const { return total_; }
  ExactValue getTargetValue(const Weight& target) const;

  void visit(const ColumnBatch& batch, CachingPassRunner& passRunner) override;
  bool finishPass(Collectives& ranks) override;

private:
  static constexpr bool kIsWeighted = std::is_same_v<Weight, BigInt>;

  /// The next operation on an interval. `RefineInt64` and `RefineUInt64` distinguish the 64-bit
  /// integers that map to the same double.
  enum Stage { Refine, RefineInt64, RefineUInt64, Sort, StageCount };

  /// A key interval that contains the targets [firstTarget, endTarget).
  struct PendingInterval {
    KeyInterval span;
    Weight below = 0;
    Weight weight = 0;
    std::uint32_t firstTarget = 0;
    std::uint32_t endTarget = 0;
    /// The interval's bins in the current scan.
    std::uint32_t firstBin = 0;
    std::uint32_t endBin = 0;

    std::size_t targetCount() const { return endTarget - firstTarget; }
  };

  void computeTargets();
  /// Returns false if there is no index.
  bool readTargetsFromIndex();
  bool canSort() const;
  bool isSortingFaster(const std::vector<PendingInterval>& intervals) const;
  /// Returns false if no interval is pending.
  bool startRound();
  void planScan();
  void appendUpperEdge(OrderedKey maximum);
  void refineInterval(const PendingInterval& pending, const ExactSums& weights);
  void resolveOrEnqueue(PendingInterval pending);
  void readTargetsFromSorted(const PooledVector<OrderedKey>& sorted);
  std::int64_t getMaxSortCount() const;

  SampleFilter sampleFilter_;
  KeyInterval fullInterval_;
  TargetSelector selectTargets_;
  ResultCallback report_;

  /// The batches of the first scan, if they belong to one time step and so remain loaded.
  std::vector<TupleColumns> batches_;
  CachingPassRunner* passRunner_ = nullptr;
  /// Gathering reads the values, which a refinement on a GPU that holds the time steps does not.
  bool hasResidentSteps_ = false;
  Weight total_ = 0;
  std::vector<Weight> targets_;
  std::vector<ExactValue> values_;  ///< One per target, set when it is resolved.
  std::array<std::vector<PendingInterval>, StageCount> queued_;

  /// A round processes all intervals queued for one stage. Each scan processes a range of them.
  Stage stage_ = Refine;
  std::vector<PendingInterval> round_;
  std::size_t firstScanned_ = 0;
  std::size_t endScanned_ = 1;
  EdgeKeys edgeKeys_;
  DistributedSums weights_;
  std::vector<std::uint32_t> binsToSort_;
  std::int64_t countToSort_ = 0;
  SampleGatherer samples_;
};

extern template class QuantileSelection<std::int64_t>;
extern template class QuantileSelection<BigInt>;

}  // namespace gpuhist
