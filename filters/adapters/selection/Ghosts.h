#pragma once

#include <cstdint>
#include <string>
#include <unordered_map>
#include <vector>

#include "adapters/geometry/StateMasks.h"
#include "adapters/input/InputCache.h"

namespace gpuhist {

using StateMasksByLeaf = std::unordered_map<const Leaf*, StateMask>;

/// The bit of the ghost array that flags a duplicate point or cell.
constexpr std::uint8_t kDuplicateGhostBit = 1;

/// The array in which VTK's probe and resample filters store 0 for a point outside their source.
inline const std::string kValidPointMaskName = "vtkValidPointMask";

/// The validity flags of the `count` tuples of `leaf`. Null unless there is one value per tuple.
vtkDataArray* findValidPointMask(const Leaf& leaf, int association, std::uint64_t count,
                                 InputCache& inputCache);

/// The ghost flags of the `count` tuples of `leaf`. Null if it has no ghost array.
ColumnPtr findGhostColumn(const Leaf& leaf, int association, std::uint64_t count,
                          InputCache& inputCache);

/// The masks that depend only on `leaf` and its `count` tuples: ghost flags, validity flags,
/// blanking, and the mask of a hyper tree grid.
std::vector<StateMask> buildLeafMasks(const Leaf& leaf, int association, std::uint64_t count,
                                      InputCache& inputCache);

}  // namespace gpuhist
