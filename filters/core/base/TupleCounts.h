#pragma once

#include <cstdint>

namespace gpuhist {

/// The number of tuples in each category.
///
/// A tuple is counted once, in the first category that applies, in declaration order. Duplicates
/// (ghosts, and points that are counted in another block or rank) are in no category. If outliers
/// are clamped to the first and last bins, they count as `binned`.
struct TupleCounts {
  /// Tuples that are hidden, covered by a finer level or masked.
  std::int64_t skipped = 0;
  /// Tuples with NaN on any axis, or with a weight that is NaN or infinite.
  std::int64_t nan = 0;
  /// Tuples below the first edge on any axis.
  std::int64_t underflow = 0;
  /// Tuples above the last edge on any axis, or equal to it if the upper bound is excluded.
  std::int64_t overflow = 0;
  /// Tuples that are in a bin. This is a count even if the histogram is weighted.
  std::int64_t binned = 0;

  bool operator==(const TupleCounts&) const = default;
};

}  // namespace gpuhist
