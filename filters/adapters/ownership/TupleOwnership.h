#pragma once

#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

#include "adapters/selection/BlockSelection.h"
#include "adapters/selection/Ghosts.h"
#include "core/ownership/CellContributions.h"

namespace gpuhist {

/// Determines which tuples of the selected blocks are counted, and the cell size or point volume of
/// each tuple.
class TupleOwnership {
public:
  /// Throws `InvalidArgumentError` if WeightByCellSize is set and the input has no cell sizes.
  /// Collective.
  TupleOwnership(const InputSelection& resolved, const SelectedBlocks& selectedBlocks,
                 InputCache& inputCache, Collectives& ranks);

  /// All masks that exclude tuples of `block`.
  std::vector<StateMask> buildStateMasks(const Block& block) const;
  /// If false, `buildStateMasks` is thread-safe.
  bool masksUseGeometry() const;
  /// The cell sizes or point volumes of `block`. Requires WeightByCellSize.
  ColumnPtr getSizeColumn(const Block& block) const;

  /// Cache keys. Within one `InputCache`, equal keys imply equal masks, or equal sizes.
  std::string getMaskCacheKey() const;
  const std::string& getSizeCacheKey() const { return cacheKey_; }

private:
  using PointVolumesByLeaf = std::unordered_map<const Leaf*, PointVolumes>;

  std::vector<StateMask> buildCellMasks(const Leaf& leaf, std::uint64_t count) const;
  MeshCells describeCells(const Block& block) const;
  PointVolumesByLeaf computeVolumes(const std::vector<Block>& blocks, Collectives& ranks) const;
  int computeMaxDimension(const SelectedBlocks& selectedBlocks, Collectives& ranks);

  const InputSelection& selection_;
  int association_;
  InputCache& inputCache_;
  std::string cacheKey_;
  /// The names of the selected arrays, if the masks of any block depend on them.
  std::string maskArraysKey_;
  int dimension_ = 0;  ///< Of the cells that have a size; 0 without WeightByCellSize.
  std::shared_ptr<const StateMasksByLeaf> coveredCellMasks_;
  std::shared_ptr<const StateMasksByLeaf> duplicateMasks_;
  std::shared_ptr<const PointVolumesByLeaf> volumes_;
};

}  // namespace gpuhist
