#include "core/ownership/BoundaryCandidates.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <numeric>
#include <utility>

#include "core/base/Hash.h"
#include "core/base/ParallelFor.h"
#include "core/column/Tiles.h"

namespace gpuhist {
namespace {

constexpr std::uint64_t kChunkSize = 1 << 16;

/// A point in the bounds of another piece. From the lowest bit, it holds the offset in its chunk,
/// whether that piece is on another rank, and the upper bits of the hash.
using Entry = std::uint64_t;
constexpr Entry kRemoteBit = kChunkSize;
constexpr Entry kHashMask = ~(2 * kRemoteBit - 1);

/// Up to `kChunkSize` consecutive points of one piece.
struct Chunk {
  std::uint32_t piece = 0;
  std::uint64_t begin = 0;
  std::uint64_t end = 0;
  Box bounds{};
  std::uint64_t fingerprint = 0;
  /// Grouped into buckets by hash, so that the filters of one bucket fit in the processor's cache.
  std::vector<Entry> entries{};
  std::vector<std::uint32_t> bucketOffsets{};
};

/// The bounds of pieces on this rank and on the other ranks.
struct BoundsByLocality {
  std::vector<Box> local;
  std::vector<Box> remote;
};

/// A bijection.
std::uint64_t mixBits(std::uint64_t bits) {
  return (bits ^ (bits >> 32)) * 0x9e3779b97f4a7c15;
}

/// Maps the upper half of `hash` monotonically to [0, `size`).
std::size_t scaleHash(std::uint64_t hash, std::size_t size) {
  return ((hash >> 32) * size) >> 32;
}

Point makeKey(const PointKeys& keys, Point point) {
  if (keys.flushesRoundingErrors) {
    const double threshold =
        0x1p-48 * std::max({std::abs(point[0]), std::abs(point[1]), std::abs(point[2])});
    for (double& value : point) {
      value = std::abs(value) < threshold ? 0 : value;
    }
  }
  return point;
}

/// Calls `visit(key, offset)` for each point of `chunk`.
template <class Visit>
void forEachKey(const PointKeys& keys, const Chunk& chunk, Visit visit) {
  std::array<TileBuffer<double>, 3> tiles;
  forEachTile(chunk.begin, chunk.end, [&](Tile tile) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      keys.columns[axis]->copyAsDoubles(tile.first, tile.count, tiles[axis].data());
    }
    for (std::size_t i = 0; i < tile.count; ++i) {
      visit(makeKey(keys, {tiles[0][i], tiles[1][i], tiles[2][i]}), tile.first - chunk.begin + i);
    }
  });
}

/// Calls `visit(index)` for each of `count` tasks, in parallel unless `pointCount` is small.
template <class Visit>
void forEachTask(std::size_t count, std::uint64_t pointCount, Visit visit) {
  parallelFor(count, pointCount < kChunkSize / 4 ? count : 1, [&](std::size_t i, std::size_t end) {
    for (; i < end; ++i) {
      visit(i);
    }
  });
}

void summarizeChunk(Chunk& chunk, const PointKeys& keys) {
  Box bounds;
  std::uint64_t fingerprint = chunk.piece;
  forEachKey(keys, chunk, [&](const Point& key, std::uint64_t offset) {
    bounds.expandToContain({key, key});
    fingerprint = mixBits(fingerprint ^ hashPoint(offset, key));
  });
  chunk.bounds = bounds;
  chunk.fingerprint = fingerprint;
}

/// For each piece, the bounds of the other pieces of its block that it touches. Its own bounds
/// replace a long list, which keeps the cost linear for spatially mixed pieces.
std::vector<BoundsByLocality> findNeighbors(
    std::span<const PointKeys> pieces, const std::map<std::uint32_t, BoundsByLocality>& blocks) {
  constexpr std::uint64_t kMinNeighborLimit = 64;
  constexpr std::uint64_t kPointsPerNeighbor = 256;
  constexpr std::uint64_t kPiecesPerTask = 256;
  std::vector<BoundsByLocality> neighbors(pieces.size());
  for (std::size_t first = 0; first < pieces.size();) {
    const BoundsByLocality& bounds = blocks.at(pieces[first].block);
    const auto findBoxes = [&](const std::vector<Box>& boxes, const BoxTree& tree, std::size_t i) {
      const Box& box = bounds.local[i];
      const std::uint64_t limit =
          std::max(kMinNeighborLimit, pieces[first + i].piece->pointCount / kPointsPerNeighbor);
      const std::vector<std::size_t> indices = tree.findIntersecting(box, limit + 1);
      if (indices.size() > limit) {
        return std::vector{box};
      }
      std::vector<Box> found;
      for (const std::size_t index : indices) {
        if (&boxes[index] != &box) {
          found.push_back(boxes[index]);
        }
      }
      return found;
    };
    const BoxTree localTree(bounds.local);
    const BoxTree remoteTree(bounds.remote);
    parallelFor(bounds.local.size(), kPiecesPerTask, [&](std::size_t i, std::size_t end) {
      for (; i < end; ++i) {
        neighbors[first + i] = {findBoxes(bounds.local, localTree, i),
                                findBoxes(bounds.remote, remoteTree, i)};
      }
    });
    first += bounds.local.size();
  }
  return neighbors;
}

/// Sets `chunk.entries` and `chunk.bucketOffsets`.
void collectEntries(Chunk& chunk, const PointKeys& keys, BoundsByLocality neighbors,
                    std::size_t bucketCount) {
  // Counts are stored at `bucket + 2`, so that the scatter leaves each start offset at `bucket`.
  std::vector<std::uint32_t>& offsets = chunk.bucketOffsets;
  offsets.resize(bucketCount + 2);
  const auto isDisjoint = [&](const Box& box) { return !box.intersects(chunk.bounds); };
  std::erase_if(neighbors.local, isDisjoint);
  std::erase_if(neighbors.remote, isDisjoint);
  if (neighbors.local.empty() && neighbors.remote.empty()) {
    return;
  }
  std::vector<Entry> entries;
  entries.reserve(chunk.end - chunk.begin);
  forEachKey(keys, chunk, [&](const Point& key, std::uint64_t offset) {
    const auto containsKey = [&](const Box& box) { return box.intersects({key, key}); };
    const bool isRemote = std::ranges::any_of(neighbors.remote, containsKey);
    if (isRemote || std::ranges::any_of(neighbors.local, containsKey)) {
      const std::uint64_t hash = hashPoint(keys.block, key);
      entries.push_back((hash & kHashMask) | (isRemote ? kRemoteBit : 0) | offset);
      ++offsets[scaleHash(hash, bucketCount) + 2];
    }
  });
  std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
  chunk.entries.resize(entries.size());
  for (const Entry entry : entries) {
    chunk.entries[offsets[scaleHash(entry, bucketCount) + 1]++] = entry;
  }
}

/// The candidates among the entries of one bucket, sorted by hash. Two Bloom filters, of the seen
/// and of the repeated hashes, exclude nearly all unique entries before the sort.
std::vector<BoundaryCandidate> selectCandidates(const std::vector<Chunk>& chunks,
                                                std::size_t bucket) {
  constexpr std::size_t kEntriesPerWord = 4;
  std::size_t entryCount = 0;
  for (const Chunk& chunk : chunks) {
    entryCount += chunk.bucketOffsets[bucket + 1] - chunk.bucketOffsets[bucket];
  }
  struct FilterWords {
    std::uint64_t seen;
    std::uint64_t repeated;
  };
  std::vector<FilterWords> filters(entryCount / kEntriesPerWord + 1);
  const auto forEachEntry = [&](auto visit) {
    for (const Chunk& chunk : chunks) {
      for (std::size_t i = chunk.bucketOffsets[bucket]; i < chunk.bucketOffsets[bucket + 1]; ++i) {
        const Entry entry = chunk.entries[i];
        const auto getBit = [&](int shift) { return std::uint64_t{1} << ((entry >> shift) & 63); };
        visit(chunk, entry, filters[scaleHash(mixBits(entry & kHashMask), filters.size())],
              getBit(32) | getBit(38) | getBit(44));
      }
    }
  };
  forEachEntry([](const Chunk&, Entry, FilterWords& words, std::uint64_t bits) {
    words.repeated |= (words.seen & bits) == bits ? bits : 0;
    words.seen |= bits;
  });
  std::vector<std::pair<Entry, const Chunk*>> matches;
  forEachEntry([&](const Chunk& chunk, Entry entry, const FilterWords& words, std::uint64_t bits) {
    if ((entry & kRemoteBit) != 0 || (words.repeated & bits) == bits) {
      matches.emplace_back(entry, &chunk);
    }
  });
  std::ranges::sort(matches);
  const auto haveEqualHashes = [](auto a, auto b) {
    return ((a.first ^ b.first) & kHashMask) == 0;
  };
  std::vector<BoundaryCandidate> candidates;
  for (const auto group : matches | std::views::chunk_by(haveEqualHashes)) {
    for (const auto& [entry, chunk] : group) {
      if (group.size() > 1 || (entry & kRemoteBit) != 0) {
        candidates.push_back({chunk->begin + entry % kChunkSize, chunk->piece,
                              static_cast<std::uint32_t>(entry >> 32)});
      }
    }
  }
  return candidates;
}

std::vector<BoundaryCandidate> computeCandidates(std::span<const PointKeys> pieces,
                                                 const std::vector<BoundsByLocality>& neighbors,
                                                 std::vector<Chunk>& chunks,
                                                 std::uint64_t pointCount) {
  constexpr std::size_t kMaxBucketCount = 256;
  constexpr std::size_t kMinPointsPerBucket = 32;  // In a chunk of average size.
  const std::size_t bucketCount = std::clamp<std::size_t>(
      pointCount / (chunks.size() + 1) / kMinPointsPerBucket, 1, kMaxBucketCount);
  forEachTask(chunks.size(), pointCount, [&](std::size_t i) {
    collectEntries(chunks[i], pieces[chunks[i].piece], neighbors[chunks[i].piece], bucketCount);
  });
  std::vector<std::vector<BoundaryCandidate>> buckets(bucketCount);
  forEachTask(bucketCount, pointCount,
              [&](std::size_t bucket) { buckets[bucket] = selectCandidates(chunks, bucket); });
  chunks.clear();
  auto candidates = buckets | std::views::join;
  return {candidates.begin(), candidates.end()};
}

}  // namespace

std::uint64_t hashPoint(std::uint64_t seed, const Point& point) {
  for (const double value : point) {
    seed = mixBits(seed ^ std::bit_cast<std::uint64_t>(value + 0.0));
  }
  return mixBits(seed);
}

Point PointKeys::readKey(std::uint64_t point) const {
  Point values;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    columns[axis]->copyAsDoubles(point, 1, &values[axis]);
  }
  return makeKey(*this, values);
}

std::shared_ptr<const std::vector<BoundaryCandidate>> findBoundaryCandidates(
    std::span<const PointKeys> pieces, CandidateCache& cache, Collectives& ranks) {
  struct PieceBounds {
    std::uint32_t block;
    std::int32_t rank;
    Box box;
  };
  std::vector<PieceBounds> localBounds;
  std::vector<Chunk> chunks;
  std::uint64_t pointCount = 0;
  for (std::uint32_t piece = 0; piece < pieces.size(); ++piece) {
    const std::uint64_t size = pieces[piece].piece->pointCount;
    for (std::uint64_t begin = 0; begin < size; begin += kChunkSize) {
      chunks.push_back({piece, begin, std::min(begin + kChunkSize, size)});
    }
    localBounds.push_back({pieces[piece].block, ranks.rank(), {}});
    pointCount += size;
  }
  forEachTask(chunks.size(), pointCount,
              [&](std::size_t i) { summarizeChunk(chunks[i], pieces[chunks[i].piece]); });
  // Hashes the content: points may be edited in place, with only their data set marked as modified.
  std::uint64_t fingerprint = ranks.rank();
  for (const Chunk& chunk : chunks) {
    localBounds[chunk.piece].box.expandToContain(chunk.bounds);
    fingerprint = combineHash(fingerprint, chunk.fingerprint);
  }
  std::map<std::uint32_t, BoundsByLocality> blocks;
  for (const auto& [block, rank, box] : ranks.gather(localBounds)) {
    (rank == ranks.rank() ? blocks[block].local : blocks[block].remote).push_back(box);
    fingerprint = combineHash(combineHash(fingerprint, block), rank);
    fingerprint = hashPoint(hashPoint(fingerprint, box.low), box.high);
  }
  std::unique_lock lock(cache.mutex);
  if (cache.candidates && cache.fingerprint == fingerprint) {
    return cache.candidates;
  }
  lock.unlock();  // While it waits in a parallel loop, this thread may run another update's task.
  auto candidates = std::make_shared<const std::vector<BoundaryCandidate>>(
      computeCandidates(pieces, findNeighbors(pieces, blocks), chunks, pointCount));
  lock.lock();
  cache.fingerprint = fingerprint;
  return cache.candidates = std::move(candidates);
}

}  // namespace gpuhist
