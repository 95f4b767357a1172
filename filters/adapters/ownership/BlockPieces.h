#pragma once

#include <vector>

#include "adapters/selection/BlockSelection.h"
#include "core/ownership/Pieces.h"

class vtkDataSet;

namespace gpuhist {

/// Describes the selected blocks as pieces. `Piece::index` is an index into `blocks`.
class BlockPieces final : public PieceSource {
public:
  BlockPieces(const std::vector<Block>& blocks, InputCache& inputCache, Collectives& ranks)
      : blocks_(blocks), inputCache_(inputCache), ranks_(ranks) {}

  /// False if `blocks[index]` is certain to be the only piece of its block.
  bool mayBePartitioned(std::size_t index) const;
  /// The result of `findPartitionedBlocks`. Collective.
  std::vector<PartitionedBlock> groupPieces();

  std::array<ColumnPtr, 3> getCoordinates(const Piece& piece) override;
  AxisTables getAxisCoordinates(const Piece& piece) override;
  ColumnPtr getGhostFlags(const Piece& piece) override;
  /// Empty unless every point has a global id.
  PointFunction getGlobalIds(const Piece& piece) override;
  /// Independent of the order of the arrays. Arrays whose names start with "vtk" are excluded: they
  /// hold ghost flags, local ids and process ids, which differ among the duplicates of a point.
  PointFunction makePointHasher(const Piece& piece) override;
  std::shared_ptr<CandidateCache> getCandidateCache(const Piece& piece) override;

private:
  const Leaf& getLeaf(const Piece& piece) const { return *blocks_[piece.index].leaf; }
  Piece makePiece(std::size_t index);
  std::uint64_t computeOverlayKey(const Piece& piece, vtkDataSet& mesh);

  const std::vector<Block>& blocks_;
  InputCache& inputCache_;
  Collectives& ranks_;
};

/// Whether any of `ghosts`, which may be null, flags a duplicate point or cell.
bool hasDuplicateGhosts(const ColumnPtr& ghosts);

}  // namespace gpuhist
