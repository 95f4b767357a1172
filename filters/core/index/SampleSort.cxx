#include "core/index/SampleSort.h"

#include <array>
#include <boost/sort/pdqsort/pdqsort.hpp>
#include <numeric>
#include <utility>

namespace gpuhist {
namespace {

constexpr std::size_t kMinParallelSize = 1U << 13;
constexpr std::size_t kBucketCount = 64;
constexpr std::size_t kSamplesPerBucket = 8;

using Splitters = std::array<OrderedKey, kBucketCount>;

/// Returns the lower bounds of buckets of approximately equal size.
Splitters selectSplitters(const PooledVector<OrderedKey>& keys) {
  std::array<OrderedKey, kBucketCount * kSamplesPerBucket> samples{};
  for (std::size_t i = 0; i < samples.size(); ++i) {
    samples[i] = keys[i * keys.size() / samples.size()];
  }
  boost::sort::pdqsort_branchless(samples.begin(), samples.end());
  Splitters splitters{};
  for (std::size_t bucket = 1; bucket < kBucketCount; ++bucket) {
    splitters[bucket] = samples[bucket * kSamplesPerBucket];
  }
  return splitters;
}

std::uint8_t findBucket(OrderedKey key, const Splitters& splitters) {
  std::size_t bucket = 0;
  for (std::size_t step = kBucketCount / 2; step != 0; step /= 2) {
    bucket += step * static_cast<std::size_t>(splitters[bucket + step] <= key);
  }
  return static_cast<std::uint8_t>(bucket);
}

}  // namespace

void sortKeys(PooledVector<OrderedKey>& keys) {
  if (keys.size() < kMinParallelSize) {
    boost::sort::pdqsort_branchless(keys.begin(), keys.end());
    return;
  }
  const Splitters splitters = selectSplitters(keys);
  const PooledVector<std::uint8_t> buckets = tabulate(
      keys.size(), [&](std::size_t i) { return findBucket(keys[i], splitters); },
      kMinParallelSize / 2);
  // Each bucket is filled backward, which moves its entry in `bounds` from its end to its start.
  std::array<std::size_t, kBucketCount + 1> bounds{};
  for (const std::uint8_t bucket : buckets) {
    ++bounds[bucket];
  }
  std::partial_sum(bounds.begin(), bounds.end(), bounds.begin());
  PooledVector<OrderedKey> partitioned(keys.size());
  for (std::size_t i = 0; i < buckets.size(); ++i) {
    partitioned[--bounds[buckets[i]]] = keys[i];
  }
  parallelFor(kBucketCount, 1, [&](std::size_t bucket, std::size_t end) {
    for (; bucket < end; ++bucket) {
      boost::sort::pdqsort_branchless(partitioned.data() + bounds[bucket],
                                      partitioned.data() + bounds[bucket + 1]);
    }
  });
  keys = std::move(partitioned);
}

}  // namespace gpuhist
