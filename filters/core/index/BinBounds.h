#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "core/backend/Backend.h"

namespace gpuhist {

/// For each edge, the number of sorted samples that precede it. Bin i holds the samples at the
/// positions [bounds[i], bounds[i + 1]).
using BinBounds = PooledVector<std::int64_t>;

/// Writes the number of samples below each of the sorted `keys` to `counts`. Returns false if one
/// is unknown.
using CountBelow = std::function<bool(std::span<const OrderedKey> keys, std::int64_t* counts)>;

/// Applies a one-axis `binning` to `total` sorted samples without reading them. The result is empty
/// if `countBelow` fails.
BinBounds findBinBounds(const BinMapping& binning, std::int64_t total,
                        const CountBelow& countBelow);

/// The number of tuples that have a sample, as opposed to being skipped or NaN.
inline std::int64_t countSamples(const TupleCounts& counts) {
  return counts.underflow + counts.overflow + counts.binned;
}

/// Distributes the samples of `counts`, which come from any pass over the tuples, by `bounds`.
TupleCounts countTuples(const BinBounds& bounds, TupleCounts counts);

/// The result of a count-only pass. `counts` is as for `countTuples`.
BinAccumulators countBins(const BinBounds& bounds, const TupleCounts& counts);

}  // namespace gpuhist
