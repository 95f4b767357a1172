#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <vector>

#include "cpu/index/ResumableLoop.h"
#include "cpu/index/SortedSamples.h"

namespace gpuhist::cpu {

/// A sample sort from the columns into `SortedSamples`, with no other copy. It bins the tuples into
/// buckets that fit in a core's cache, scatters them, and sorts each bucket.
class SampleSorter {
public:
  explicit SampleSorter(SortedSamples& samples) : samples_(samples) {}

  /// Has the contract of `ColumnIndex::build`.
  bool sort(const TupleColumns& tuples, const std::function<bool()>& shouldPause);

private:
  enum class Phase : std::uint8_t { Split, Count, Allocate, Scatter, Sort, Complete };

  /// Returns whether the phase is complete.
  bool runPhase(const TupleColumns& tuples, const std::function<bool()>& shouldPause);
  void startNextPhase(const TupleColumns& tuples);
  void sortBucket(std::size_t bucket);

  SortedSamples& samples_;
  Phase phase_ = Phase::Split;
  ResumableLoop loop_;
  EdgeKeys splitters_;
  /// The first position of each bucket, followed by the number of samples.
  std::vector<std::uint64_t> bucketStarts_;
  /// While counting, the size of each bucket and of each `Rejection`. Then each bucket's next
  /// position.
  std::vector<std::atomic<std::uint64_t>> cursors_;
};

}  // namespace gpuhist::cpu
