#include "adapters/selection/Ghosts.h"

#include <vtkDataArray.h>
#include <vtkDataObject.h>
#include <vtkDataSetAttributes.h>

#include "adapters/array/ArrayColumns.h"
#include "adapters/geometry/Geometry.h"
#include "adapters/selection/SelectionResolver.h"

namespace gpuhist {
namespace {

using Attributes = vtkDataSetAttributes;
static_assert(kDuplicateGhostBit == Attributes::DUPLICATEPOINT &&
              kDuplicateGhostBit == Attributes::DUPLICATECELL);

std::uint8_t getHiddenBits(const Leaf& leaf, int association) {
  constexpr std::uint8_t kHiddenCellBits = Attributes::HIDDENCELL | Attributes::REFINEDCELL;
  switch (association) {
    case vtkDataObject::POINT:
      return Attributes::HIDDENPOINT;
    case vtkDataObject::CELL:
      // In an AMR, the loaded levels determine the covered cells, so REFINEDCELL is ignored.
      return leaf.level == Leaf::kNoLevel ? kHiddenCellBits : std::uint8_t{Attributes::HIDDENCELL};
    default:
      // Rows, vertices and edges may be derived from points or from cells.
      return kHiddenCellBits | Attributes::HIDDENPOINT;
  }
}

/// A structured grid hides all cells that are adjacent to a hidden point.
StateMask maskBlankedCells(const Leaf& leaf, InputCache& inputCache) {
  if (inputCache.getArray(leaf, vtkDataObject::POINT, Attributes::GhostArrayName()) == nullptr) {
    return {};
  }
  const std::optional<IndexBox> extent = getValidatedExtent(leaf);
  if (!extent || extent->isEmpty()) {
    return {};
  }
  const GridSize points = getPointCounts(*extent);
  const ColumnPtr ghosts =
      findGhostColumn(leaf, vtkDataObject::POINT, countElements(points), inputCache);
  return maskAdjacentCells(points, maskFlaggedTuples(ghosts, Attributes::HIDDENPOINT, 0));
}

}  // namespace

vtkDataArray* findValidPointMask(const Leaf& leaf, int association, std::uint64_t count,
                                 InputCache& inputCache) {
  auto* mask =
      vtkDataArray::FastDownCast(inputCache.getArray(leaf, association, kValidPointMaskName));
  if (mask == nullptr || association == vtkDataObject::FIELD) {
    return nullptr;
  }
  inputCache.observeArray(*mask);
  const bool hasExpectedShape = mask->GetNumberOfComponents() == 1 &&
                                static_cast<std::uint64_t>(mask->GetNumberOfTuples()) == count;
  return hasExpectedShape ? mask : nullptr;
}

ColumnPtr findGhostColumn(const Leaf& leaf, int association, std::uint64_t count,
                          InputCache& inputCache) {
  const std::string name = Attributes::GhostArrayName();
  auto* ghosts = vtkDataArray::FastDownCast(inputCache.getArray(leaf, association, name));
  if (ghosts == nullptr || ghosts->GetDataType() != VTK_UNSIGNED_CHAR ||
      association == vtkDataObject::FIELD) {
    return nullptr;
  }
  inputCache.observeArray(*ghosts);
  requireTupleCount("Input array", {association, name}, ghosts->GetNumberOfTuples(),
                    static_cast<std::int64_t>(count));
  return makeComponentColumn(*ghosts, 0);
}

std::vector<StateMask> buildLeafMasks(const Leaf& leaf, int association, std::uint64_t count,
                                      InputCache& inputCache) {
  std::vector<StateMask> masks;
  appendMask(masks, maskFlaggedTuples(findGhostColumn(leaf, association, count, inputCache),
                                      getHiddenBits(leaf, association), kDuplicateGhostBit));
  if (vtkDataArray* mask = findValidPointMask(leaf, association, count, inputCache)) {
    appendMask(masks, maskInvalidTuples(makeComponentColumn(*mask, 0)));
  }
  if (association == vtkDataObject::CELL) {
    appendMask(masks, leaf.kind == Leaf::Kind::HyperTrees
                          ? getGeometry(inputCache, leaf).maskNonCellTuples()
                          : maskBlankedCells(leaf, inputCache));
  }
  return masks;
}

}  // namespace gpuhist
