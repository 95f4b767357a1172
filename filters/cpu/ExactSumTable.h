#pragma once

#include <hwy/base.h>

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/base/Prefetch.h"
#include "cpu/Kernels.h"

namespace gpuhist::cpu {

/// The entries that a pass needs for one bin: the digits of each term, and then the extrema. They
/// are contiguous, so that a tuple accesses few cache lines.
struct RowLayout {
  explicit RowLayout(const BinPass& pass);

  const BinPass& pass;
  std::vector<TermLayout> terms;
  std::size_t extremaOffset = 0;
  std::size_t size = 0;  ///< Includes padding.
};

/// The exact sums and extrema of a pass, with one row for each slot.
class ExactSumTable {
public:
  /// All rows must be drained or merged before more tuples than this are added.
  static constexpr std::uint64_t kMaxAddendCount = std::uint64_t{1} << 28;

  ExactSumTable(const RowLayout& layout, std::size_t slotCount);

  /// Adds up to `kBatchSize` tuples; see `TermBatch` for the parameters. Returns whether any of
  /// their rows is near overflow. Such a row must be drained before the next call.
  bool add(std::span<const std::uint32_t> slots, const double* weights, const double* values);
  bool isNearOverflow(std::size_t slot) const;

  /// Adds the row of `slot` to `bin` of `bins`, and clears it.
  void drain(std::size_t slot, BinAccumulators& bins, std::size_t bin);
  /// Adds the row of `slot` to the row of `bin` in `target`, and clears it. Returns whether the
  /// target row is near overflow.
  bool merge(std::size_t slot, ExactSumTable& target, std::size_t bin);

  HWY_INLINE void prefetchRow(std::size_t slot) const {
    prefetchLine(&rows_[slot * rowSize_]);
    prefetchLine(&rows_[(slot + 1) * rowSize_ - 1]);
  }

private:
  const RowLayout& layout_;
  std::size_t rowSize_;
  PooledVector<std::int64_t> rows_;
};

}  // namespace gpuhist::cpu
