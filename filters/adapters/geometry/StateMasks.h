#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "adapters/array/ArrayColumns.h"
#include "core/column/SampleSource.h"
#include "core/geometry/Boxes.h"

namespace gpuhist {

/// A function that excludes tuples by raising the `TupleState` values of `count` tuples, starting
/// at index `first`. It must be thread-safe. An empty function excludes no tuples.
using StateMask = std::function<void(std::uint64_t first, std::size_t count, std::uint8_t* states)>;

/// Does nothing if `mask` is empty.
void appendMask(std::vector<StateMask>& masks, StateMask mask);

/// A column of the maximum state that any of `masks` assigns to each tuple.
ColumnPtr makeStateColumn(std::uint64_t size, std::vector<StateMask> masks);

/// Calls `visit(index)` for each of `count` tuples that none of `masks` excludes.
template <class Visit>
void forEachUnmaskedTuple(std::uint64_t count, std::vector<StateMask> masks, Visit visit) {
  forEachTile<TupleState>(*makeStateColumn(count, std::move(masks)), 0, count,
                          [&](const TupleState* states, std::uint64_t offset, std::size_t length) {
                            for (std::size_t i = 0; i < length; ++i) {
                              if (states[i] == TupleState::Counted) {
                                visit(offset + i);
                              }
                            }
                          });
}

/// Masks the tuples whose byte in `flags` has any of the given bits. Empty if no tuple matches.
StateMask maskFlaggedTuples(ColumnPtr flags, std::uint8_t skippedBits, std::uint8_t duplicateBits);

/// Skips tuples whose value is zero.
StateMask maskZeroValues(ColumnPtr values);

/// Skips tuples whose validity flag is zero, or is a fraction because it was averaged with a zero.
/// Empty if no tuple matches.
StateMask maskInvalidTuples(ColumnPtr flags);

/// Skips tuples whose value, a double, is negative.
StateMask maskNegativeValues(ColumnPtr values);

StateMask maskAllTuples(TupleState state);

/// `indices` must be sorted in ascending order.
StateMask maskIndices(std::vector<std::uint64_t> indices, TupleState state);

StateMask maskBoxes(const GridSize& size, std::vector<IndexBox> boxes, TupleState state);

/// Skips the cells of a structured grid that have a point which `pointMask` excludes.
StateMask maskAdjacentCells(const GridSize& points, StateMask pointMask);

}  // namespace gpuhist
