#include "adapters/ownership/TupleOwnership.h"

#include <vtkDataSet.h>
#include <vtkIdList.h>

#include <algorithm>
#include <format>
#include <utility>

#include "adapters/array/ArrayColumns.h"
#include "adapters/geometry/GridGeometry.h"
#include "adapters/ownership/BlockPieces.h"
#include "adapters/selection/SelectionResolver.h"
#include "core/base/Errors.h"
#include "core/ownership/CoveredCells.h"
#include "core/ownership/Duplicates.h"
#include "core/ownership/PointVolumes.h"

namespace gpuhist {
namespace {

StateMask findLeafMask(const Leaf& leaf, const std::shared_ptr<const StateMasksByLeaf>& masks) {
  return masks && masks->contains(&leaf) ? masks->at(&leaf) : StateMask{};
}

/// A cache key of the arrays that a block requires in order to be selected.
std::string makeRequiredArraysKey(const InputSelection& selection) {
  std::string names = selection.weight.name + '\0' + selection.mask.name;
  for (const AxisSelection& axis : selection.axes) {
    names += '\0' + (axis.source == AxisSource::Array ? "=" + axis.array.name : "");
  }
  return names;
}

StateMasksByLeaf maskCoveredCells(InputCache& inputCache, Collectives& ranks) {
  std::vector<std::pair<const Leaf*, GridSize>> leaves;
  std::vector<AmrBlock> blocks;
  for (const Leaf& leaf : inputCache.leaves()) {
    const auto* grid = leaf.level != Leaf::kNoLevel
                           ? dynamic_cast<GridGeometry*>(&getGeometry(inputCache, leaf))
                           : nullptr;
    if (grid != nullptr && !grid->extent().isEmpty()) {
      const GridSize size = getCellCounts(grid->extent());
      const ColumnPtr ghosts =
          findGhostColumn(leaf, vtkDataObject::CELL, countElements(size), inputCache);
      leaves.emplace_back(&leaf, size);
      blocks.push_back({leaf.block, leaf.level, grid->getAxisCoordinates(ElementType::Points),
                        grid->getAxisCoordinates(ElementType::Cells),
                        hasDuplicateGhosts(ghosts) ? ghosts : nullptr});
    }
  }
  std::vector<CoveredCells> results = findCoveredCells(blocks, ranks);
  StateMasksByLeaf masks;
  for (const auto& [leaf, covered] : std::views::zip(leaves, results)) {
    masks[leaf.first] = covered.isReplica
                            ? maskAllTuples(TupleState::Duplicate)
                            : maskBoxes(leaf.second, std::move(covered.boxes), TupleState::Skipped);
  }
  return masks;
}

StateMasksByLeaf maskSharedPoints(const std::vector<Block>& blocks, InputCache& inputCache,
                                  Collectives& ranks) {
  BlockPieces pieces(blocks, inputCache, ranks);
  StateMasksByLeaf masks;
  for (auto& [index, points] : findDuplicatePoints(pieces.groupPieces(), pieces, ranks)) {
    const Leaf& leaf = *blocks[index].leaf;
    masks[&leaf] = points.boxes.empty()
                       ? maskIndices(std::move(points.indices), TupleState::Duplicate)
                       : maskBoxes(getPointCounts(getValidatedExtent(leaf).value()),
                                   std::move(points.boxes), TupleState::Duplicate);
  }
  return masks;
}

/// Masks the field data of a piece as duplicate if an earlier piece of its block has the same
/// values on every axis: readers and filters replicate field data to every piece.
StateMasksByLeaf maskReplicatedFieldData(const std::vector<Block>& blocks, InputCache& inputCache,
                                         Collectives& ranks) {
  const BlockPieces pieces(blocks, inputCache, ranks);
  std::map<std::size_t, std::uint64_t> hashes;
  for (std::size_t i = 0; i < blocks.size(); ++i) {
    if (pieces.mayBePartitioned(i)) {
      hashes[i] = std::ranges::fold_left(blocks[i].axes, blocks[i].leaf->block, hashArrayValues);
    }
  }
  StateMasksByLeaf masks;
  for (const std::size_t index : findReplicas(hashes, ranks)) {
    masks[blocks[index].leaf] = maskAllTuples(TupleState::Duplicate);
  }
  return masks;
}

}  // namespace

TupleOwnership::TupleOwnership(const InputSelection& resolved, const SelectedBlocks& selectedBlocks,
                               InputCache& inputCache, Collectives& ranks)
    : selection_(resolved), association_(getAssociation(resolved)), inputCache_(inputCache) {
  const std::vector<Block>& blocks = selectedBlocks.blocks;
  const bool isPointData = association_ == vtkDataObject::POINT;
  const bool isFieldData = association_ == vtkDataObject::FIELD;
  // The owner of a duplicate depends on the selected blocks, and for field data on their values.
  const std::string arraysKey = (isPointData && selectedBlocks.isPartial) || isFieldData
                                    ? makeRequiredArraysKey(resolved)
                                    : "";
  cacheKey_ = std::to_string(inputCache.getGlobalVersion()) + " " + arraysKey;
  if (std::ranges::any_of(blocks, [](const Block& block) {
        return block.isSkipped || block.interpolatedValidity != nullptr;
      })) {
    maskArraysKey_ = makeRequiredArraysKey(resolved);
  }
  if (resolved.weightByCellSize) {
    dimension_ = computeMaxDimension(selectedBlocks, ranks);
  }
  if (association_ == vtkDataObject::CELL || dimension_ > 0) {
    coveredCellMasks_ = inputCache.getOrComputeCollective<StateMasksByLeaf>(
        "covered", ranks, [&] { return maskCoveredCells(inputCache, ranks); });
  }
  if (isPointData) {
    duplicateMasks_ = inputCache.getOrComputeCollective<StateMasksByLeaf>(
        "points " + arraysKey, ranks, [&] { return maskSharedPoints(blocks, inputCache, ranks); });
  } else if (isFieldData) {
    duplicateMasks_ =
        std::make_shared<StateMasksByLeaf>(maskReplicatedFieldData(blocks, inputCache, ranks));
  }
  if (isPointData && dimension_ > 0) {
    volumes_ = inputCache.getOrComputeCollective<PointVolumesByLeaf>(
        "volumes " + arraysKey, ranks, [&] { return computeVolumes(blocks, ranks); });
  }
}

std::vector<StateMask> TupleOwnership::buildStateMasks(const Block& block) const {
  const Leaf& leaf = *block.leaf;
  std::vector<StateMask> masks = association_ == vtkDataObject::CELL
                                     ? buildCellMasks(leaf, block.count)
                                     : buildLeafMasks(leaf, association_, block.count, inputCache_);
  appendMask(masks, findLeafMask(leaf, duplicateMasks_));
  if (volumes_ && volumes_->at(&leaf).mayHaveNoVolume) {
    const PointVolumes& points = volumes_->at(&leaf);
    appendMask(masks, points.cellCounts ? maskZeroValues(points.cellCounts)
                                        : maskNegativeValues(points.volumes));
  }
  if (block.mask != nullptr) {
    appendMask(masks, maskZeroValues(block.makeColumn(*block.mask, 0)));
  }
  if (block.interpolatedValidity != nullptr) {
    appendMask(masks, maskInvalidTuples(block.makeColumn(*block.interpolatedValidity, 0)));
  }
  if (block.isSkipped) {
    appendMask(masks, maskAllTuples(TupleState::Skipped));
  }
  return masks;
}

bool TupleOwnership::masksUseGeometry() const {
  return dimension_ > 0 ||
         std::ranges::contains(inputCache_.leaves(), Leaf::Kind::HyperTrees, &Leaf::kind);
}

ColumnPtr TupleOwnership::getSizeColumn(const Block& block) const {
  return volumes_ ? volumes_->at(block.leaf).volumes
                  : getGeometry(inputCache_, *block.leaf).getCellSizes();
}

std::string TupleOwnership::getMaskCacheKey() const {
  return std::to_string(dimension_) + " " + selection_.mask.name + '\0' + maskArraysKey_ + '\0' +
         cacheKey_;
}

std::vector<StateMask> TupleOwnership::buildCellMasks(const Leaf& leaf, std::uint64_t count) const {
  std::vector<StateMask> masks = buildLeafMasks(leaf, vtkDataObject::CELL, count, inputCache_);
  appendMask(masks, findLeafMask(leaf, coveredCellMasks_));
  if (dimension_ > 0) {
    Geometry& geometry = getGeometry(inputCache_, leaf);
    appendMask(masks, geometry.getDimension() < dimension_ ? maskAllTuples(TupleState::Skipped)
                                                           : geometry.maskLowerDimensionCells());
  }
  return masks;
}

MeshCells TupleOwnership::describeCells(const Block& block) const {
  vtkDataObject* data = block.leaf->data;
  const std::int64_t cellCount = getElementCount(*data, vtkDataObject::CELL);
  std::vector<StateMask> masks = buildCellMasks(*block.leaf, cellCount);
  Geometry& geometry = getGeometry(inputCache_, *block.leaf);
  MeshCells mesh;
  mesh.pointCount = block.count;
  mesh.dimension = geometry.getDimension();
  mesh.isMasked = !masks.empty();
  mesh.states = makeStateColumn(cellCount, std::move(masks));
  mesh.getSizes = [&geometry] { return geometry.getCellSizes(); };
  if (const auto* grid = dynamic_cast<GridGeometry*>(&geometry)) {
    mesh.hasEqualCells = data->IsA("vtkImageData") != 0;
    mesh.gridPoints = getPointCounts(grid->extent());
    mesh.gridWidths = &grid->widths();
    mesh.computeGridVolumes = [grid](const Point& before, const Point& after) {
      return grid->computePointVolumes(before, after);
    };
  } else {
    mesh.gridPoints = getValidatedExtent(*block.leaf).transform(getPointCounts);
    mesh.readCellPoints = [dataSet = vtkDataSet::SafeDownCast(data),
                           ids = vtkSmartPointer<vtkIdList>::New()](vtkIdType cell, auto& points) {
      dataSet->GetCellPoints(cell, ids);
      points.assign(ids->begin(), ids->end());
    };
  }
  return mesh;
}

TupleOwnership::PointVolumesByLeaf TupleOwnership::computeVolumes(const std::vector<Block>& blocks,
                                                                  Collectives& ranks) const {
  std::vector<MeshCells> meshes(blocks.size());
  std::ranges::transform(blocks, meshes.begin(),
                         [this](auto& block) { return describeCells(block); });
  BlockPieces pieces(blocks, inputCache_, ranks);
  const auto volumes = computePointVolumes(meshes, pieces.groupPieces(), pieces, ranks);
  PointVolumesByLeaf volumesByLeaf;
  for (const auto& [block, points] : std::views::zip(blocks, volumes)) {
    volumesByLeaf[block.leaf] = points;
  }
  return volumesByLeaf;
}

int TupleOwnership::computeMaxDimension(const SelectedBlocks& selectedBlocks, Collectives& ranks) {
  if (!ranks.any(!selectedBlocks.blocks.empty())) {
    return 0;
  }
  if (association_ != vtkDataObject::POINT && association_ != vtkDataObject::CELL) {
    throw InvalidArgumentError(
        std::format("WeightByCellSize is 1, which requires association POINTS or CELLS, but the "
                    "association is {}.",
                    getAssociationName(association_)));
  }
  int localDimension = 0;
  for (const Leaf& leaf : inputCache_.leaves()) {
    if (localDimension < 3 &&
        (leaf.kind == Leaf::Kind::DataSet || leaf.kind == Leaf::Kind::HyperTrees)) {
      localDimension = std::max(localDimension, getGeometry(inputCache_, leaf).getDimension());
    }
  }
  const auto maxDimension = static_cast<int>(ranks.allReduceMinMax(localDimension).maximum);
  if (maxDimension == 0) {
    throw InvalidArgumentError(
        "WeightByCellSize is 1, but the input has no cells with a length, an area or a volume.");
  }
  return maxDimension;
}

}  // namespace gpuhist
