#include "core/quantile/QuantileSelection.h"

#include <algorithm>
#include <memory>
#include <utility>

#include "core/execution/DerivedColumns.h"

namespace gpuhist {
namespace {

/// Edge counts per scan. The first two limits fit in the shared memory of a GPU.
struct EdgeCountLimits {
  std::size_t first;
  std::size_t subsequent;
  std::size_t max;
};
constexpr EdgeCountLimits kUnweightedEdgeLimits{8000, 6000, 1U << 22};
constexpr EdgeCountLimits kWeightedEdgeLimits{2000, 2000, 1U << 18};

/// Up to this target count, the result of each round is small enough to be cached.
constexpr std::size_t kMaxCachedTargetCount = 4096;
constexpr std::size_t kMaxSortCountPerTarget = 32;

/// On the CPU, gathering and sorting one sample costs about as much as scanning this many.
constexpr std::int64_t kSortToScanCostRatio = 32;
/// A scan of several time steps executes the input for each, which takes longer than this sort.
constexpr std::int64_t kMaxSortCountOverTime = 1 << 20;
constexpr std::int64_t kMinEarlySortLimit = 4096;
constexpr std::int64_t kEarlySortLimitPerTarget = 1024;

/// With many intervals, additional edges cost less than the scans that they avoid.
std::size_t computeBinCount(std::size_t intervalCount, const EdgeCountLimits& edgeKeys) {
  constexpr std::size_t kMinBinCount = 16;
  constexpr std::size_t kPreferredBinCount = 256;
  constexpr std::size_t kEdgeBudget = 30000;
  return std::max({edgeKeys.subsequent / intervalCount,
                   std::min(kPreferredBinCount, kEdgeBudget / intervalCount), kMinBinCount});
}

/// Returns the keys of the integers from `value` up to, but excluding, the next double. `value`
/// must be representable in `Integer`.
template <class Integer>
KeyInterval getIntegerKeyInterval(double value) {
  const OrderedKey minimum = encodeKey(static_cast<Integer>(value));
  return {minimum,
          minimum + static_cast<OrderedKey>(decodeKey<double>(encodeKey(value) + 1) - value) - 1};
}

}  // namespace

template <class Weight>
QuantileSelection<Weight>::QuantileSelection(const SampleFilter& sampleFilter,
                                             TargetSelector selectTargets, ResultCallback report)
    : sampleFilter_(sampleFilter),
      fullInterval_(KeyInterval{sampleFilter.minimum, sampleFilter.maximum}.includeSignedZeros(
          sampleFilter.type)),
      selectTargets_(std::move(selectTargets)),
      report_(std::move(report)),
      round_{{fullInterval_}} {
  edgeKeys_.type = sampleFilter.type;
  fullInterval_.splitByValue(edgeKeys_.type,
                             (kIsWeighted ? kWeightedEdgeLimits : kUnweightedEdgeLimits).first,
                             edgeKeys_.keys);
  round_.front().endBin = edgeKeys_.keys.size();
  appendUpperEdge(fullInterval_.maximum);
}

template <class Weight>
ExactValue QuantileSelection<Weight>::getTargetValue(const Weight& target) const {
  return values_[std::ranges::lower_bound(targets_, target) - targets_.begin()];
}

template <class Weight>
void QuantileSelection<Weight>::visit(const ColumnBatch& batch, CachingPassRunner& passRunner) {
  BinPass pass;
  pass.binning = {isolateAxis(batch.tuples, sampleFilter_.axis, kIsWeighted, passRunner.cache()),
                  {&edgeKeys_}};
  passRunner_ = &passRunner;
  if (total_ == 0 && canSort() && sampleFilter_.isSingleTimeStep) {
    batches_.push_back(pass.binning.tuples);
  }
  if (stage_ == Sort) {
    samples_.add(pass.binning, binsToSort_, countToSort_, passRunner);
  } else if (const auto bits =
                 passRunner.computeTermBounds(batch.tuples, pass.binning.tuples.weight).bits()) {
    pass.terms.front().bits = *bits;
    weights_.extendBitRange(bits);
    weights_.add(std::move(passRunner.runCachedBinPass(pass).sums.front()));
  }
}

template <class Weight>
bool QuantileSelection<Weight>::finishPass(Collectives& ranks) {
  if (stage_ == Sort) {
    readTargetsFromSorted(samples_.collect(ranks));
  } else {
    weights_.allReduceBitRange(ranks);
    ExactSums weights = weights_.collect(edgeKeys_.binCount(), ranks);
    if (total_ == 0) {
      total_ = getBinInteger<Weight>(sumAllBins(weights), 0);
      if (total_ == 0) {
        return true;
      }
      computeTargets();
      hasResidentSteps_ =
          canSort() && !sampleFilter_.isSingleTimeStep &&
          ranks.any(passRunner_ != nullptr && passRunner_->source().hasResidentSteps());
      if (ranks.isSingleRank() && batches_.size() == 1 && readTargetsFromIndex()) {
        report_(*this);
        return true;
      }
    }
    for (std::size_t i = firstScanned_; i < endScanned_; ++i) {
      refineInterval(round_[i], weights);
    }
  }
  if (endScanned_ == round_.size() && !startRound()) {
    report_(*this);
    return true;
  }
  planScan();
  return false;
}

template <class Weight>
void QuantileSelection<Weight>::computeTargets() {
  targets_ = selectTargets_(total_);
  if (!std::ranges::is_sorted(targets_)) {
    std::ranges::sort(targets_);
  }
  targets_.erase(std::unique(targets_.begin(), targets_.end()), targets_.end());
  values_.resize(targets_.size());
  round_.front().endTarget = targets_.size();
}

template <class Weight>
bool QuantileSelection<Weight>::readTargetsFromIndex() {
  const std::shared_ptr<const ColumnIndex> index =
      passRunner_->findIndex(batches_.front(), targets_.size() > kMaxCachedTargetCount);
  if (index) {
    std::int64_t excludedCount = 0;
    index->countBelow({&fullInterval_.minimum, 1}, &excludedCount);
    parallelFor(targets_.size(), kLogarithmsPerTask, [&](std::size_t target, std::size_t end) {
      for (; target < end; ++target) {
        const std::int64_t position =
            excludedCount + static_cast<std::int64_t>(targets_[target]) - 1;
        values_[target] = ExactValue::fromKey(sampleFilter_.type, index->getKey(position));
      }
    });
  }
  return index != nullptr;
}

// 8- and 16-bit types need few scans, which often do not read the data.
template <class Weight>
bool QuantileSelection<Weight>::canSort() const {
  return !kIsWeighted && !sampleFilter_.hasIntegersBetweenKeys &&
         getValueSize(sampleFilter_.type) > 2;
}

template <class Weight>
bool QuantileSelection<Weight>::isSortingFaster(
    const std::vector<PendingInterval>& intervals) const {
  if (intervals.empty() || !canSort() || hasResidentSteps_) {
    return false;
  }
  const std::size_t binsPerInterval = computeBinCount(intervals.size(), kUnweightedEdgeLimits);
  Weight count = 0;
  bool isLastScan = true;
  for (const PendingInterval& pending : intervals) {
    count += pending.weight;
    isLastScan = isLastScan && pending.span.maximum - pending.span.minimum < binsPerInterval;
  }
  if (!sampleFilter_.isSingleTimeStep) {
    return !isLastScan && count <= kMaxSortCountOverTime;
  }
  return !isLastScan &&
         count <= std::min<std::int64_t>(
                      {CachingPassRunner::kMaxCachedKeyCount,
                       kEarlySortLimitPerTarget * static_cast<std::int64_t>(targets_.size()),
                       std::max(static_cast<std::int64_t>(total_) / kSortToScanCostRatio,
                                kMinEarlySortLimit)});
}

template <class Weight>
bool QuantileSelection<Weight>::startRound() {
  if (isSortingFaster(queued_[Refine])) {
    const std::vector<PendingInterval> intervals = std::exchange(queued_[Refine], {});
    queued_[Sort].insert(queued_[Sort].end(), intervals.begin(), intervals.end());
  }
  const auto queue = std::ranges::find_if_not(queued_, std::ranges::empty);
  if (queue == queued_.end()) {
    return false;
  }
  stage_ = static_cast<Stage>(queue - queued_.begin());
  round_ = std::exchange(*queue, {});
  std::ranges::stable_sort(round_, {},
                           [](const PendingInterval& pending) { return pending.span.minimum; });
  endScanned_ = 0;
  edgeKeys_.type = std::array{sampleFilter_.type, ValueType::Int64, ValueType::UInt64,
                              sampleFilter_.type}[stage_];
  return true;
}

template <class Weight>
void QuantileSelection<Weight>::planScan() {
  const EdgeCountLimits& limits = kIsWeighted ? kWeightedEdgeLimits : kUnweightedEdgeLimits;
  const std::size_t binsPerInterval = computeBinCount(round_.size(), limits);
  PooledVector<OrderedKey>& keys = edgeKeys_.keys;
  keys.clear();
  binsToSort_.clear();
  countToSort_ = 0;
  for (firstScanned_ = endScanned_;
       endScanned_ < round_.size() && keys.size() < limits.max && countToSort_ < getMaxSortCount();
       ++endScanned_) {
    PendingInterval& pending = round_[endScanned_];
    const OrderedKey gapStart =
        keys.empty() ? pending.span.minimum : round_[endScanned_ - 1].span.maximum + 1;
    if (gapStart < pending.span.minimum) {
      keys.push_back(gapStart);
    }
    if (stage_ != Sort) {
      pending.firstBin = keys.size();
      pending.span.splitByKey(
          edgeKeys_.type, std::clamp(2 * pending.targetCount(), binsPerInterval, limits.max), keys);
      pending.endBin = keys.size();
      continue;
    }
    countToSort_ += static_cast<std::int64_t>(pending.weight);
    if (keys.empty() || gapStart < pending.span.minimum) {
      binsToSort_.push_back(keys.size());
      keys.push_back(pending.span.minimum);
    }
  }
  appendUpperEdge(round_[endScanned_ - 1].span.maximum);
}

// The maximum key of the samples may have no finite successor.
template <class Weight>
void QuantileSelection<Weight>::appendUpperEdge(OrderedKey maximum) {
  edgeKeys_.includesUpper = !isFloat(edgeKeys_.type) ||
                            (maximum == fullInterval_.maximum && !sampleFilter_.extendsToNextKey);
  edgeKeys_.keys.push_back(edgeKeys_.includesUpper ? maximum : maximum + 1);
}

template <class Weight>
void QuantileSelection<Weight>::refineInterval(const PendingInterval& pending,
                                               const ExactSums& weights) {
  Weight below = pending.below;
  std::uint32_t target = pending.firstTarget;
  for (std::size_t bin = pending.firstBin; bin < pending.endBin && target < pending.endTarget;
       ++bin) {
    const auto weight = getBinInteger<Weight>(weights, bin);
    Weight cumulativeWeight = below + weight;
    const std::uint32_t first = target;
    while (target < pending.endTarget && targets_[target] <= cumulativeWeight) {
      ++target;
    }
    if (target > first) {
      const OrderedKey maximum =
          bin + 1 < pending.endBin ? edgeKeys_.keys[bin + 1] - 1 : pending.span.maximum;
      resolveOrEnqueue({{edgeKeys_.keys[bin], maximum}, below, weight, first, target});
    }
    below = std::move(cumulativeWeight);
  }
  requireUnchangedInput(target == pending.endTarget);
}

template <class Weight>
void QuantileSelection<Weight>::resolveOrEnqueue(PendingInterval pending) {
  if (!pending.span.isSingleValue(edgeKeys_.type)) {
    const bool shouldSort =
        canSort() && targets_.size() > kMaxCachedTargetCount &&
        pending.weight <= std::min<std::int64_t>(kMaxSortCountPerTarget * pending.targetCount(),
                                                 getMaxSortCount());
    queued_[shouldSort ? Sort : stage_].push_back(std::move(pending));
    return;
  }
  const ExactValue value = ExactValue::fromKey(edgeKeys_.type, pending.span.maximum);
  const bool mayBeInexact = stage_ == Refine && sampleFilter_.hasIntegersBetweenKeys;
  if (mayBeInexact && -0x1p63 <= value.below && value.below < -0x1p53) {
    pending.span = getIntegerKeyInterval<std::int64_t>(value.below);
    queued_[RefineInt64].push_back(std::move(pending));
  } else if (mayBeInexact && 0x1p53 <= value.below && value.below < 0x1p64) {
    pending.span = getIntegerKeyInterval<std::uint64_t>(value.below);
    queued_[RefineUInt64].push_back(std::move(pending));
  } else {
    std::fill_n(values_.begin() + pending.firstTarget, pending.targetCount(), value);
  }
}

template <class Weight>
void QuantileSelection<Weight>::readTargetsFromSorted(const PooledVector<OrderedKey>& sorted) {
  std::size_t first = 0;
  for (std::size_t i = firstScanned_; i < endScanned_; ++i) {
    const PendingInterval& pending = round_[i];
    const std::size_t end = first + static_cast<std::size_t>(pending.weight);
    requireUnchangedInput(end <= sorted.size());
    for (std::size_t target = pending.firstTarget; target < pending.endTarget; ++target) {
      const auto offset = static_cast<std::size_t>(targets_[target] - pending.below - 1);
      values_[target] = ExactValue::fromKey(edgeKeys_.type, sorted[first + offset]);
    }
    first = end;
  }
  requireUnchangedInput(first == sorted.size());
}

// Proportional to the target count, not to the data size, so that a few scans sort all intervals.
template <class Weight>
std::int64_t QuantileSelection<Weight>::getMaxSortCount() const {
  return std::max<std::int64_t>(2 * targets_.size(), 1 << 22);
}

template class QuantileSelection<std::int64_t>;
template class QuantileSelection<BigInt>;

}  // namespace gpuhist
