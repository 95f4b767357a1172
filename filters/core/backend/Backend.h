#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <utility>
#include <vector>

#include "core/axis/EdgeKeys.h"
#include "core/base/TupleCounts.h"
#include "core/column/SampleSource.h"
#include "core/numeric/ExactSums.h"

namespace gpuhist {

/// The range of a column's finite values, over tuples that are not duplicates, skipped or NaN.
struct ColumnSummary {
  static constexpr OrderedKey kNoKey = std::numeric_limits<OrderedKey>::max();
  static constexpr int kNoBit = std::numeric_limits<int>::max();

  /// Keys in the column's type; `minimum` > `maximum` if there are no such values.
  OrderedKey minimum = kNoKey;
  OrderedKey maximum = 0;
  /// Valid only if the maximum value is positive.
  OrderedKey minPositive = kNoKey;
  /// Every value is a multiple of 2^lowestBit, and at least one is an odd multiple. `kNoBit` if
  /// `findLowestBit` was not set, or if all values are zero.
  int lowestBit = kNoBit;

  bool operator==(const ColumnSummary&) const = default;
  bool hasValues() const { return minimum <= maximum; }
  /// Both summaries must describe the same value type.
  void merge(const ColumnSummary& other) {
    *this = {std::min(minimum, other.minimum), std::max(maximum, other.maximum),
             std::min(minPositive, other.minPositive), std::min(lowestBit, other.lowestBit)};
  }
};

struct SummaryPass {
  TupleColumns tuples;
  ColumnPtr valueColumn;       ///< Any column of the same size, often one of those in `tuples`.
  bool findLowestBit = false;  ///< Not supported for 64-bit integers.
};

/// Maps each tuple to a linear bin index. The first axis varies fastest.
struct BinMapping {
  TupleColumns tuples;
  std::vector<const EdgeKeys*> edgeKeys;  ///< One for each axis.
  bool clampOutliers = false;

  std::uint32_t binCount() const {
    std::uint32_t count = 1;
    for (const EdgeKeys* axis : edgeKeys) {
      count *= axis->binCount();
    }
    return count;
  }
};

/// A tuple's contribution to a sum: its weight (1 if unweighted) times its value^power.
struct SumTerm {
  int power = 0;  ///< 0, 1 or 2.
  /// With power 1: round to 53 bits, or to a multiple of 2^-1074 if that is coarser, ties to even.
  bool roundToDouble = false;
  BitRange bits;

  bool operator==(const SumTerm&) const = default;
};

struct BinPass {
  BinMapping binning;
  /// Optional; never a 64-bit integer column. A tuple whose value here is not finite is counted in
  /// `TupleCounts` as usual, but contributes to no sum, minimum or maximum.
  ColumnPtr valueColumn;
  std::vector<SumTerm> terms{SumTerm{}};  ///< One to four.
  bool findMinMax = false;                ///< The per-bin minimum and maximum of `valueColumn`.
  /// A count-only pass over one axis. `edgeKeys` must outlive the pass.
  static BinPass makeCountPass(TupleColumns tuples, const EdgeKeys& edgeKeys) {
    return {{std::move(tuples), {&edgeKeys}}, nullptr};
  }

  /// Whether the term's sums are plain counts.
  bool isCount(const SumTerm& term) const {
    return !binning.tuples.weight && term.power == 0 && term.bits.low == 0 &&
           term.bits.digitCount() == 1;
  }
  bool isCountOnly() const { return !valueColumn && terms.size() == 1 && isCount(terms.front()); }
};

struct BinAccumulators {
  TupleCounts tupleCounts;
  std::vector<ExactSums> sums;  ///< One for each term, with its `bits`.
  /// Per-bin keys in the type of `valueColumn`, if `findMinMax` was set. `minimum` > `maximum` for
  /// a bin without values.
  PooledVector<OrderedKey> minimum;
  PooledVector<OrderedKey> maximum;

  static BinAccumulators fromCounts(const TupleCounts& tupleCounts,
                                    PooledVector<std::int64_t> counts) {
    BinAccumulators bins{tupleCounts, {}, {}, {}};
    bins.sums.push_back({BitRange{}, std::move(counts)});
    return bins;
  }
};

using TupleIndices = PooledVector<std::int64_t>;

/// Receives the completed fraction of a pass, at most a few times per second, on the calling thread
/// and with the caller's GL context current. It may throw `CancelledError`, and may be empty.
using ProgressCallback = std::function<void(double)>;

constexpr std::uint64_t kCpuDeviceId = 0;
/// For results that may come from any device.
constexpr std::uint64_t kAutoDeviceId = 1;

/// A value for `Backend::getDeviceId` that no other device of the process has.
inline std::uint64_t createDeviceId() {
  static std::atomic<std::uint64_t> lastId{kAutoDeviceId};
  return ++lastId;
}

class ColumnIndex;

/// Executes passes over the data. All back ends produce bit-identical results.
class Backend {
public:
  virtual ~Backend() = default;
  virtual ColumnSummary summarize(const SummaryPass& pass, const ProgressCallback& progress) = 0;
  virtual BinAccumulators bin(const BinPass& pass, const ProgressCallback& progress) = 0;
  /// The sorted indices of the tuples in `chosenBins`, whose elements are less than `binCount()`.
  virtual TupleIndices find(const BinMapping& binning, const std::vector<std::uint32_t>& chosenBins,
                            const ProgressCallback& progress) = 0;

  /// The sorted index of `tuples`, which have one axis and no weight, or null if there is none.
  /// `isRequired` asks to build it now, because the caller's alternative takes longer.
  virtual std::shared_ptr<const ColumnIndex> findIndex(const TupleColumns& /*tuples*/,
                                                       bool /*isRequired*/,
                                                       const ProgressCallback& /*progress*/) {
    return nullptr;
  }
  /// The id is part of each cache key, so that one device's results are never reported as
  /// another's. It is constant during an update.
  virtual std::uint64_t getDeviceId() const { return kCpuDeviceId; }
};

}  // namespace gpuhist
