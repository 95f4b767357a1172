#include "cpu/index/SortedIndex.h"

#include <hwy/cache_control.h>

#include <algorithm>
#include <array>
#include <bit>

#include "core/base/IntegerMath.h"
#include "core/index/BinBounds.h"
#include "cpu/index/SampleSorter.h"

namespace gpuhist::cpu {
namespace {

/// The number of binary searches that advance together, so that their cache misses overlap.
constexpr std::size_t kSearchGroupSize = 32;
constexpr std::uint64_t kSearchesPerTask = 1024;
/// The prefix sums then take an eighth of a byte for each sample.
constexpr std::uint64_t kSamplesPerPrefixDigit = 64;
constexpr std::uint64_t kSamplesPerSumTask = 1U << 17;

/// Sets `counts[i]` to the number of the `size` elements of `sorted` that are below `keys[i]`.
template <class Key>
void searchGroup(const Key* sorted, std::uint64_t size, std::span<const OrderedKey> keys,
                 std::int64_t* counts) {
  std::array<const Key*, kSearchGroupSize> starts{};
  starts.fill(sorted);
  for (std::uint64_t length = size; length > 1;) {
    const std::uint64_t half = length / 2;
    length -= half;
    for (std::size_t i = 0; i < keys.size(); ++i) {
      starts[i] += half * static_cast<std::uint64_t>(starts[i][half] < keys[i]);
      hwy::Prefetch(starts[i] + length / 2);
    }
  }
  for (std::size_t i = 0; i < keys.size(); ++i) {
    counts[i] = starts[i] - sorted + (size > 0 && *starts[i] < keys[i] ? 1 : 0);
  }
}

/// Adds `value` in units of 2^`bits.low` to `digits`, which has two more elements than a sum.
void addTerm(double value, BitRange bits, std::int64_t* digits) {
  const auto pattern = std::bit_cast<std::uint64_t>(value);
  const int exponent = static_cast<int>(pattern >> 52U & 0x7ffU);
  std::uint64_t mantissa = (pattern << 12U >> 12U) | (exponent != 0 ? 1ULL << 52U : 0);
  const int lowestBit = std::max(exponent, 1) - 1075 - bits.low;
  mantissa >>= std::clamp(-lowestBit, 0, 63);
  const int offset = std::clamp(lowestBit, 0, bits.high - bits.low);
  const std::int64_t sign = value < 0 ? -1 : 1;
  const std::uint64_t upper = mantissa >> (32 - offset % 32);
  digits += offset / 32;
  digits[0] += sign * static_cast<std::uint32_t>(mantissa << offset % 32);
  digits[1] += sign * static_cast<std::uint32_t>(upper);
  digits[2] += sign * static_cast<std::uint32_t>(upper >> 32U);
}

class SortedIndex final : public ColumnIndex {
public:
  SortedIndex(const TupleColumns& tuples, BitRange weightBits)
      : samples_{tuples.axes.front()->type(),
                 tuples.weight ? tuples.weight->type() : ValueType{},
                 {},
                 {},
                 {}},
        prefixSums_{weightBits, {}},
        blockSize_(kSamplesPerPrefixDigit * weightBits.digitCount()),
        byteCount_(tuples.size() * getValueSize(samples_.keyType)) {
    if (tuples.weight) {
      byteCount_ += tuples.size() * getValueSize(samples_.weightType) +
                    tuples.size() * sizeof(std::int64_t) / kSamplesPerPrefixDigit;
    }
  }

  std::uint64_t getByteCount() const override { return byteCount_; }

  bool build(const TupleColumns& tuples, const std::function<bool()>& shouldPause) override {
    return sorter_.sort(tuples, shouldPause) && (!tuples.weight || computePrefixSums(shouldPause));
  }

  BinAccumulators bin(const BinPass& pass) const override {
    const BinBounds bounds = findBinBounds(pass.binning, samples_.tupleCounts.binned,
                                           [this](auto keys, std::int64_t* counts) {
                                             countBelow(keys, counts);
                                             return true;
                                           });
    if (!pass.binning.tuples.weight) {
      return countBins(bounds, samples_.tupleCounts);
    }
    BinAccumulators bins{countTuples(bounds, samples_.tupleCounts), {}, {}, {}};
    bins.sums.push_back(sumBins(bounds));
    return bins;
  }

  void countBelow(std::span<const OrderedKey> keys, std::int64_t* counts) const override {
    visitWords(samples_.keyType, samples_.keys, [&](const auto* sorted) {
      parallelFor(keys.size(), kSearchesPerTask, [&](std::uint64_t first, std::uint64_t end) {
        for (; first < end; first += kSearchGroupSize) {
          searchGroup(sorted, samples_.tupleCounts.binned,
                      keys.subspan(first, std::min<std::uint64_t>(kSearchGroupSize, end - first)),
                      counts + first);
        }
      });
    });
  }

  OrderedKey getKey(std::int64_t position) const override {
    return visitWords(samples_.keyType, samples_.keys,
                      [position](const auto* keys) -> OrderedKey { return keys[position]; });
  }

private:
  /// Adds the weights at the positions [first, end) to `digits`, which is as for `addTerm`.
  void addWeights(std::uint64_t first, std::uint64_t end, std::int64_t* digits) const {
    visitType(samples_.weightType, [&, bits = prefixSums_.bits](auto zero) {
      const auto* weights = reinterpret_cast<const decltype(zero)*>(samples_.weights.data());
      std::for_each(weights + first, weights + end,
                    [=](auto weight) { addTerm(static_cast<double>(weight), bits, digits); });
    });
  }

  /// Calls `addTerms(row, digits)` for the rows [first, end), and stores the results in `sums`.
  static void computeSums(ExactSums& sums, std::uint64_t first, std::uint64_t end,
                          const auto& addTerms) {
    const std::size_t digitCount = sums.bits.digitCount();
    std::vector<std::int64_t> digits(digitCount + 2);
    for (std::uint64_t row = first; row < end; ++row) {
      std::ranges::fill(digits, 0);
      addTerms(row, digits.data());
      propagateCarries(digits.data(), digitCount);
      std::copy_n(digits.begin(), digitCount, &sums.digits[row * digitCount]);
    }
  }

  bool computePrefixSums(const std::function<bool()>& shouldPause) {
    const std::uint64_t blockCount = samples_.tupleCounts.binned / blockSize_;
    const std::uint64_t blocksPerTask = divideRoundingUp(kSamplesPerSumTask, blockSize_);
    prefixSums_.digits.resize((blockCount + 1) * prefixSums_.bits.digitCount());
    const bool hasEnded =
        loop_.run(blockCount / blocksPerTask + 1, shouldPause, [&](std::uint64_t task) {
          computeSums(prefixSums_, task * blocksPerTask,
                      std::min((task + 1) * blocksPerTask, blockCount + 1),
                      [&](std::uint64_t row, std::int64_t* digits) {
                        addWeights((std::max<std::uint64_t>(row, 1) - 1) * blockSize_,
                                   row * blockSize_, digits);
                      });
        });
    if (hasEnded) {
      prefixSums_ = gpuhist::computePrefixSums(std::move(prefixSums_), /*isReversed=*/false);
    }
    return hasEnded;
  }

  ExactSums sumBins(const BinBounds& bounds) const {
    const std::size_t digitCount = prefixSums_.bits.digitCount();
    ExactSums sums{prefixSums_.bits, PooledVector<std::int64_t>((bounds.size() - 1) * digitCount)};
    const auto addBin = [&](std::uint64_t bin, std::int64_t* digits) {
      const std::uint64_t firstBlock = divideRoundingUp(bounds[bin], blockSize_);
      const std::uint64_t endBlock = bounds[bin + 1] / blockSize_;
      if (firstBlock >= endBlock) {
        addWeights(bounds[bin], bounds[bin + 1], digits);
        return;
      }
      std::transform(&prefixSums_.digits[endBlock * digitCount],
                     prefixSums_.digits.data() + (endBlock + 1) * digitCount,
                     &prefixSums_.digits[firstBlock * digitCount], digits, std::minus());
      addWeights(bounds[bin], firstBlock * blockSize_, digits);
      addWeights(endBlock * blockSize_, bounds[bin + 1], digits);
    };
    parallelFor(
        sums.binCount(), divideRoundingUp(kSamplesPerSumTask / 4, blockSize_),
        [&](std::uint64_t first, std::uint64_t end) { computeSums(sums, first, end, addBin); });
    return sums;
  }

  SortedSamples samples_;
  SampleSorter sorter_{samples_};
  ResumableLoop loop_;
  /// Row i is the sum of the first i * `blockSize_` weights.
  ExactSums prefixSums_;
  std::uint64_t blockSize_;
  std::uint64_t byteCount_;
};

}  // namespace

std::unique_ptr<ColumnIndex> createSortedIndex(const TupleColumns& tuples, BitRange weightBits) {
  return std::make_unique<SortedIndex>(tuples, weightBits);
}

}  // namespace gpuhist::cpu
