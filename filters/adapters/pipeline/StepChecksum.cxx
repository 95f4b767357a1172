#include "adapters/pipeline/StepChecksum.h"

#include <algorithm>
#include <atomic>
#include <bit>

#include "adapters/pipeline/BatchColumns.h"
#include "core/base/Hash.h"
#include "core/base/ParallelFor.h"
#include "core/column/Tiles.h"

namespace gpuhist {
namespace {

constexpr std::uint64_t kTuplesPerTask = 1U << 16;
constexpr std::uint32_t kMultiplier = 0x9e3779b1;

/// A bijection of 32 bits, so that the loops below are vectorized.
std::uint32_t mixBits(std::uint32_t bits) {
  bits *= kMultiplier;
  return bits ^ (bits >> 15);
}

/// Folds the values of `column` in `tile` into the hash of each tuple.
void hashValues(const Column& column, Tile tile, TileBuffer<std::uint32_t>& hashes) {
  visitType(column.type(), [&]<class T>(T /*zero*/) {
    TileBuffer<T> scratch;
    const auto* values = static_cast<const T*>(column.read(tile.first, tile.count, scratch.data()));
    for (std::size_t i = 0; i < tile.count; ++i) {
      if constexpr (sizeof(T) == sizeof(std::uint64_t)) {
        const auto bits = std::bit_cast<std::uint64_t>(values[i]);
        hashes[i] = mixBits(mixBits(hashes[i] ^ static_cast<std::uint32_t>(bits >> 32)) ^
                            static_cast<std::uint32_t>(bits));
      } else if constexpr (sizeof(T) == sizeof(std::uint32_t)) {
        hashes[i] = mixBits(hashes[i] ^ std::bit_cast<std::uint32_t>(values[i]));
      } else {
        hashes[i] = mixBits(hashes[i] ^ static_cast<std::uint32_t>(values[i]));
      }
    }
  });
}

/// The sums of the hashes of the tuples [first, end).
StepChecksum hashRange(const std::vector<const Column*>& columns, std::uint64_t first,
                       std::uint64_t end) {
  std::uint32_t unorderedSum = 0;
  std::uint32_t orderedSum = 0;
  forEachTile(first, end, [&](Tile tile) {
    TileBuffer<std::uint32_t> hashes{};
    for (const Column* column : columns) {
      hashValues(*column, tile, hashes);
    }
    std::uint32_t indexHash = static_cast<std::uint32_t>(tile.first) * kMultiplier;
    for (std::size_t i = 0; i < tile.count; ++i, indexHash += kMultiplier) {
      const std::uint32_t hash = mixBits(hashes[i]);
      unorderedSum += hash;
      orderedSum += hash ^ indexHash;
    }
  });
  return {.unordered = unorderedSum, .ordered = orderedSum};
}

#if defined(__x86_64__) && defined(__GNUC__)
/// The baseline instruction set has no vector multiplication of 32-bit integers.
[[gnu::target("avx2"), gnu::flatten]] StepChecksum hashRangeWithAvx2(
    const std::vector<const Column*>& columns, std::uint64_t first, std::uint64_t end) {
  return hashRange(columns, first, end);
}

auto selectHashFunction() {
  return __builtin_cpu_supports("avx2") ? &hashRangeWithAvx2 : &hashRange;
}
#else
auto selectHashFunction() {
  return &hashRange;
}
#endif

StepChecksum computeTupleChecksum(const std::vector<const Column*>& columns, std::uint64_t size) {
  std::atomic<std::uint32_t> unordered{0};
  std::atomic<std::uint32_t> ordered{0};
  parallelFor(size, kTuplesPerTask, [&](std::uint64_t first, std::uint64_t end) {
    const StepChecksum range = selectHashFunction()(columns, first, end);
    unordered += static_cast<std::uint32_t>(range.unordered);
    ordered += static_cast<std::uint32_t>(range.ordered);
  });
  return {.unordered = unordered, .ordered = ordered};
}

}  // namespace

StepChecksum computeChecksum(const std::vector<ColumnBatch>& batches) {
  StepChecksum checksum;
  for (const ColumnBatch& batch : batches) {
    std::uint64_t metadata = batch.tuples.size();
    std::vector<const Column*> columns;
    bool hasLattice = false;
    forEachColumn(batch, [&](const ColumnPtr& column) {
      metadata = combineHash(metadata, static_cast<std::uint64_t>(column->type()));
      if (const SeparableGrid* separableGrid = column->separableGrid()) {
        hasLattice = true;
        for (const std::vector<double>& table : separableGrid->tables) {
          metadata = hashDoubles(combineHash(metadata, table.size()), table.data(), table.size());
        }
      } else if (std::ranges::find(columns, column.get()) == columns.end()) {
        columns.push_back(column.get());
      }
    });
    const StepChecksum tuples =
        computeTupleChecksum(columns, columns.empty() ? 0 : batch.tuples.size());
    // A separable grid's value depends on the tuple index, so the order is batch of the data.
    checksum.unordered =
        combineHash(combineHash(checksum.unordered, metadata),
                    combineHash(tuples.unordered, hasLattice ? tuples.ordered : 0));
    checksum.ordered = combineHash(checksum.ordered, tuples.ordered);
  }
  return checksum;
}

}  // namespace gpuhist
