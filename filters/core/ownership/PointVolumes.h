#pragma once

#include <span>

#include "core/ownership/CellContributions.h"

namespace gpuhist {

/// For each of `meshes`, the volume of each point: the sum of size / point count over its counted
/// cells, in all pieces of its block. `Piece::index` is an index into `meshes`. The result is
/// bit-identical for any partitioning. Collective.
std::vector<PointVolumes> computePointVolumes(std::span<const MeshCells> meshes,
                                              std::vector<PartitionedBlock> blocks,
                                              PieceSource& source, Collectives& ranks);

}  // namespace gpuhist
