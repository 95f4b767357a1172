#include "cpu/index/SampleSorter.h"

#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>
#include <ranges>
#include <span>
#include <utility>

#include "core/base/HugePages.h"
#include "core/base/IntegerMath.h"
#include "cpu/BinIndexer.h"

namespace gpuhist::cpu {
namespace {

constexpr std::uint64_t kTuplesPerBucket = 1U << 16;
/// Each bucket is one stream of writes while scattering.
constexpr std::uint64_t kMaxBucketCount = 1024;
constexpr std::uint64_t kSamplesPerBucket = 16;
constexpr std::uint64_t kTuplesPerChunk = 1U << 17;
constexpr std::uint64_t kPageBytes = 4096;
constexpr std::uint64_t kBytesPerAllocationTask = 2U << 20;

/// Both zeros get the key of -0.
template <class T>
UnsignedOfSameSize<T> encodeSample(T value) {
  const UnsignedOfSameSize<T> key = encodeKey(value);
  return key - (std::is_floating_point_v<T> && key == encodeKey(T{0}) ? 1 : 0);
}

/// The smallest key above `key` that `encodeSample` returns.
template <class T>
OrderedKey getNextSampleKey(OrderedKey key) {
  return key + (std::is_floating_point_v<T> && key + 1 == encodeKey(T{0}) ? 2 : 1);
}

/// Returns the edges of buckets of similar sizes. A frequent key gets a bucket of its own, which
/// needs no sorting.
template <class T>
EdgeKeys selectSplitters(const Column& column) {
  const std::uint64_t bucketCount =
      std::clamp<std::uint64_t>(column.size() / kTuplesPerBucket, 1, kMaxBucketCount);
  std::mt19937_64 generator(column.size());
  std::vector<OrderedKey> keys;
  for (std::uint64_t i = 0; i < bucketCount * kSamplesPerBucket; ++i) {
    T value{};
    column.copy(generator() % column.size(), 1, &value);
    if (!std::isnan(value)) {
      keys.push_back(encodeSample(value));
    }
  }
  keys.resize(std::max<std::size_t>(keys.size(), 1), encodeSample(T{0}));
  std::ranges::sort(keys);
  const OrderedKey maxKey = encodeKey(std::numeric_limits<T>::max());
  // The first bucket is empty but for the values below all samples, which are clamped to it.
  EdgeKeys splitters{column.type(), {keys.front()}};
  for (std::size_t i = 0; i < keys.size(); i += kSamplesPerBucket) {
    if (i == 0 || keys[i] > splitters.keys.back()) {
      splitters.keys.push_back(keys[i]);
    }
    const bool isFrequent = keys[i] == keys[std::min(i + kSamplesPerBucket, keys.size()) - 1];
    if (isFrequent && keys[i] == splitters.keys.back() && keys[i] < maxKey) {
      splitters.keys.push_back(getNextSampleKey<T>(keys[i]));
    }
  }
  splitters.keys.push_back(std::max(keys.back(), splitters.keys.back()));
  return splitters;
}

/// The bucket or the `Rejection` of each tuple of a chunk, and the number of tuples in each.
struct ClassifiedChunk {
  ClassifiedChunk(const BinIndexer& indexer, std::uint64_t tupleCount, std::uint64_t chunk)
      : first(chunk * kTuplesPerChunk),
        buckets(std::min(kTuplesPerChunk, tupleCount - first)),
        counts(indexer.binCount() + RejectionTypeCount) {
    TileReader reader;
    TileBuffer<std::uint32_t> binIndices;
    forEachTile(first, first + buckets.size(), [&](Tile tile) {
      indexer.classifyTuples(tile, reader, binIndices.data());
      for (std::size_t i = 0; i < tile.count; ++i) {
        buckets[tile.first - first + i] = static_cast<std::uint16_t>(binIndices[i]);
        ++counts[binIndices[i]];
      }
    });
  }

  std::uint64_t first;
  PooledVector<std::uint16_t> buckets;
  std::vector<std::uint32_t> counts;
};

/// Writes `encode(value)` for the tuples of `chunk` to `output`, at the `positions` of their
/// buckets. The tuples are first grouped in the cache, so that the writes to memory are contiguous.
void scatterColumn(const Column& column, const ClassifiedChunk& chunk,
                   std::span<const std::uint64_t> positions, PooledVector<std::byte>& output,
                   const auto& encode) {
  visitType(column.type(), [&](auto zero) {
    using Word = UnsignedOfSameSize<decltype(zero)>;
    PooledVector<Word> grouped(chunk.buckets.size());
    std::vector<Word*> ends;
    std::exclusive_scan(chunk.counts.begin(), chunk.counts.end(), std::back_inserter(ends),
                        grouped.data(),
                        [](Word* start, std::uint32_t count) { return start + count; });
    forEachTile<decltype(zero)>(column, chunk.first, grouped.size(),
                                [&](const auto* values, std::size_t offset, std::size_t count) {
                                  const std::uint16_t* buckets = &chunk.buckets[offset];
                                  for (std::size_t i = 0; i < count; ++i) {
                                    *ends[buckets[i]]++ = encode(values[i]);
                                  }
                                });
    for (std::size_t bucket = 0; bucket < positions.size(); ++bucket) {
      std::copy(ends[bucket] - chunk.counts[bucket], ends[bucket],
                reinterpret_cast<Word*>(output.data()) + positions[bucket]);
    }
  });
}

/// Sorts `keys`, and returns the former offset of each.
template <class Key>
PooledVector<std::uint64_t> sortWithOffsets(std::span<Key> keys) {
  PooledVector<std::uint64_t> offsets(keys.size());
  if (sizeof(Key) < 8 && keys.size() >> 32U == 0) {
    for (std::uint64_t i = 0; i < keys.size(); ++i) {
      offsets[i] = std::uint64_t{keys[i]} << 32U | i;
    }
    hwy::Sorter()(offsets.data(), offsets.size(), hwy::SortAscending());
    for (std::uint64_t i = 0; i < keys.size(); ++i) {
      keys[i] = static_cast<Key>(offsets[i] >> 32U);
      offsets[i] &= 0xffffffffU;
    }
    return offsets;
  }
  PooledVector<hwy::uint128_t> pairs(keys.size());
  for (std::uint64_t i = 0; i < keys.size(); ++i) {
    pairs[i] = {.lo = i, .hi = keys[i]};
  }
  hwy::Sorter()(pairs.data(), pairs.size(), hwy::SortAscending());
  for (std::uint64_t i = 0; i < keys.size(); ++i) {
    keys[i] = static_cast<Key>(pairs[i].hi);
    offsets[i] = pairs[i].lo;
  }
  return offsets;
}

}  // namespace

bool SampleSorter::sort(const TupleColumns& tuples, const std::function<bool()>& shouldPause) {
  while (phase_ != Phase::Complete && !shouldPause() && runPhase(tuples, shouldPause)) {
    startNextPhase(tuples);
  }
  return phase_ == Phase::Complete;
}

bool SampleSorter::runPhase(const TupleColumns& tuples, const std::function<bool()>& shouldPause) {
  if (phase_ == Phase::Split) {
    splitters_ = visitType(samples_.keyType, [&](auto zero) {
      return selectSplitters<decltype(zero)>(*tuples.axes.front());
    });
    cursors_ = decltype(cursors_)(splitters_.binCount() + RejectionTypeCount);
    return true;
  }
  if (phase_ == Phase::Allocate) {
    // The first writes of the scatter phase would take the faults of all huge pages at once.
    const std::uint64_t byteCount = std::max(samples_.keys.size(), samples_.weights.size());
    return loop_.run(
        divideRoundingUp(byteCount, kBytesPerAllocationTask), shouldPause, [&](std::uint64_t task) {
          for (PooledVector<std::byte>* bytes : {&samples_.keys, &samples_.weights}) {
            const std::uint64_t end =
                std::min<std::uint64_t>((task + 1) * kBytesPerAllocationTask, bytes->size());
            for (std::uint64_t offset = task * kBytesPerAllocationTask; offset < end;
                 offset += kPageBytes) {
              (*bytes)[offset] = {};
            }
          }
        });
  }
  if (phase_ == Phase::Sort) {
    return loop_.run(splitters_.binCount(), shouldPause,
                     [this](std::uint64_t bucket) { sortBucket(bucket); });
  }
  const BinMapping binning{tuples, {&splitters_}, /*clampOutliers=*/true};
  const BinIndexer indexer(binning);
  return loop_.run(
      divideRoundingUp(tuples.size(), kTuplesPerChunk), shouldPause, [&](std::uint64_t index) {
        const ClassifiedChunk chunk(indexer, tuples.size(), index);
        std::vector<std::uint64_t> positions(cursors_.size());
        for (std::size_t bucket = 0; bucket < cursors_.size(); ++bucket) {
          positions[bucket] =
              cursors_[bucket].fetch_add(chunk.counts[bucket], std::memory_order_relaxed);
        }
        positions.resize(splitters_.binCount());
        const auto fits = [&](std::size_t bucket) {
          return positions[bucket] + chunk.counts[bucket] <= bucketStarts_[bucket + 1];
        };
        if (phase_ == Phase::Scatter &&
            std::ranges::all_of(std::views::iota(0UZ, positions.size()), fits)) {
          scatterColumn(*tuples.axes.front(), chunk, positions, samples_.keys,
                        [](auto value) { return encodeSample(value); });
          if (tuples.weight) {
            scatterColumn(*tuples.weight, chunk, positions, samples_.weights, [](auto value) {
              return std::bit_cast<UnsignedOfSameSize<decltype(value)>>(value);
            });
          }
        }
      });
}

void SampleSorter::startNextPhase(const TupleColumns& tuples) {
  const std::size_t bucketCount = splitters_.binCount();
  if (phase_ == Phase::Count) {
    bucketStarts_.assign(1, 0);
    for (std::size_t bucket = 0; bucket < bucketCount; ++bucket) {
      bucketStarts_.push_back(bucketStarts_.back() +
                              cursors_[bucket].exchange(bucketStarts_.back()));
    }
    samples_.tupleCounts = {.skipped = static_cast<std::int64_t>(cursors_[bucketCount + Skipped]),
                            .nan = static_cast<std::int64_t>(cursors_[bucketCount + Nan]),
                            .binned = static_cast<std::int64_t>(bucketStarts_.back())};
    samples_.keys =
        allocateLargeVector<std::byte>(bucketStarts_.back() * getValueSize(samples_.keyType));
    samples_.weights = allocateLargeVector<std::byte>(
        tuples.weight ? bucketStarts_.back() * getValueSize(samples_.weightType) : 0);
  }
  // The sizes differ if the application changed the values without reporting it.
  const bool mustRestart =
      phase_ == Phase::Scatter &&
      !std::equal(bucketStarts_.begin() + 1, bucketStarts_.end(), cursors_.begin());
  phase_ = mustRestart ? Phase::Split : static_cast<Phase>(std::to_underlying(phase_) + 1);
}

void SampleSorter::sortBucket(std::size_t bucket) {
  const std::uint64_t first = bucketStarts_[bucket];
  const std::uint64_t count = bucketStarts_[bucket + 1] - first;
  const bool hasOneKey = bucket > 0 && visitType(samples_.keyType, [&]<class T>(T /*zero*/) {
                           const OrderedKey lowest = splitters_.keys[bucket];
                           return bucket + 1 < splitters_.binCount()
                                      ? splitters_.keys[bucket + 1] == getNextSampleKey<T>(lowest)
                                      : lowest == std::numeric_limits<UnsignedOfSameSize<T>>::max();
                         });
  if (count < 2 || hasOneKey) {
    return;
  }
  const PooledVector<std::uint64_t> offsets =
      visitWords(samples_.keyType, samples_.keys, [&](auto* keys) {
        if constexpr (sizeof(*keys) > 1) {
          if (samples_.weights.empty()) {
            hwy::Sorter()(keys + first, count, hwy::SortAscending());
            return PooledVector<std::uint64_t>();
          }
        }
        return sortWithOffsets(std::span(keys + first, count));
      });
  if (!samples_.weights.empty()) {
    visitWords(samples_.weightType, samples_.weights, [&](auto* weights) {
      const std::vector unsorted(weights + first, weights + first + count);
      std::ranges::transform(offsets, weights + first,
                             [&](std::uint64_t offset) { return unsorted[offset]; });
    });
  }
}

}  // namespace gpuhist::cpu
