#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

#include "core/column/Column.h"

namespace gpuhist {

/// The number of tuples per read. A tile fits on the stack and in the L1 cache.
constexpr std::size_t kTileSize = 1024;

template <class T>
using TileBuffer = std::array<T, kTileSize>;

/// Up to `kTileSize` consecutive tuples.
struct Tile {
  std::uint64_t first = 0;
  std::size_t count = 0;
};

/// Calls `use(tile)` on the tiles that cover [first, end).
template <class Visitor>
void forEachTile(std::uint64_t first, std::uint64_t end, Visitor visitor) {
  for (; first < end; first += kTileSize) {
    visitor(Tile{first, static_cast<std::size_t>(std::min<std::uint64_t>(kTileSize, end - first))});
  }
}

/// Calls `use(values, offset, length)` for each tile of the `count` values that start at `first`.
/// `T` is the value type of `column`.
template <class T, class Visitor>
void forEachTile(const Column& column, std::uint64_t first, std::uint64_t count, Visitor visitor) {
  TileBuffer<T> scratch;
  forEachTile(0, count, [&](Tile tile) {
    visitor(static_cast<const T*>(column.read(first + tile.first, tile.count, scratch.data())),
            tile.first, tile.count);
  });
}

}  // namespace gpuhist
