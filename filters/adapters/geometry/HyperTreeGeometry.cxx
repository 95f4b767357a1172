#include <vtkBitArray.h>
#include <vtkHyperTreeGrid.h>
#include <vtkHyperTreeGridNonOrientedGeometryCursor.h>
#include <vtkNew.h>

#include <cmath>
#include <format>
#include <functional>
#include <utility>

#include "adapters/geometry/Geometry.h"
#include "core/base/Errors.h"

namespace gpuhist {
namespace {

using Cursor = vtkHyperTreeGridNonOrientedGeometryCursor;

class HyperTreeGeometry final : public Geometry {
public:
  HyperTreeGeometry(vtkHyperTreeGrid& grid, InputCache& inputCache)
      : grid_(grid), tupleCount_(getElementCount(grid, vtkDataObject::CELL)) {
    for (vtkDataArray* array : {static_cast<vtkDataArray*>(grid.GetMask()), grid.GetXCoordinates(),
                                grid.GetYCoordinates(), grid.GetZCoordinates()}) {
      if (array != nullptr) {
        inputCache.observeArray(*array);
      }
    }
  }

  Coordinates getCoordinates(ElementType /*elements*/) override {
    if (!centers_[0]) {
      centers_ = makeStoredCoordinates(tupleCount_, [this](auto set) {
        forEachCell([&](Cursor& cell, vtkIdType index) {
          Point center;
          cell.GetPoint(center.data());
          set(index, center);
        });
      });
    }
    return centers_;
  }

  int getDimension() override {
    return tupleCount_ > 0 ? static_cast<int>(grid_.GetDimension()) : 0;
  }

  ColumnPtr getCellSizes() override {
    if (!sizes_) {
      std::vector<double> sizes(tupleCount_, 1);
      const unsigned int* points = grid_.GetDimensions();
      forEachCell([&](Cursor& cell, vtkIdType index) {
        for (std::size_t axis = 0; axis < 3; ++axis) {
          sizes[index] *= points[axis] > 1 ? std::abs(cell.GetSize()[axis]) : 1;
        }
      });
      sizes_ = makeOwningColumn(std::move(sizes));
    }
    return sizes_;
  }

  StateMask maskNonCellTuples() override {
    if (!isCell_) {
      std::vector<std::uint8_t> isCell(tupleCount_);
      forEachCell([&](Cursor& /*cell*/, vtkIdType index) { isCell[index] = 1; });
      isCell_ = makeOwningColumn(std::move(isCell));
    }
    return maskZeroValues(isCell_);
  }

private:
  void forEachCell(const std::function<void(Cursor&, vtkIdType)>& visit) {
    vtkHyperTreeGrid::vtkHyperTreeGridIterator trees;
    grid_.InitializeTreeIterator(trees);
    vtkNew<Cursor> cursor;
    for (vtkIdType tree = 0; trees.GetNextTree(tree) != nullptr;) {
      grid_.InitializeNonOrientedGeometryCursor(cursor, tree);
      visitLeaves(*cursor, visit);
    }
  }

  // NOLINTNEXTLINE(misc-no-recursion): bounded by the depth of the tree.
  void visitLeaves(Cursor& cursor, const std::function<void(Cursor&, vtkIdType)>& visit) {
    const vtkIdType index = cursor.GetGlobalNodeIndex();
    if (index < 0 || index >= tupleCount_) {
      throw InvalidArgumentError(std::format(
          "Input is a hyper tree grid with cell index {}, but its arrays have {} tuples.", index,
          tupleCount_));
    }
    vtkBitArray* mask = grid_.GetMask();
    if (mask != nullptr && index < mask->GetNumberOfValues() && mask->GetValue(index) != 0) {
      return;
    }
    if (cursor.IsLeaf()) {
      visit(cursor, index);
      return;
    }
    for (unsigned char child = 0; child < cursor.GetNumberOfChildren(); ++child) {
      cursor.ToChild(child);
      visitLeaves(cursor, visit);
      cursor.ToParent();
    }
  }

  vtkHyperTreeGrid& grid_;
  vtkIdType tupleCount_;
  Coordinates centers_;
  ColumnPtr sizes_;
  ColumnPtr isCell_;
};

}  // namespace

std::unique_ptr<Geometry> makeHyperTreeGeometry(vtkHyperTreeGrid& grid, InputCache& inputCache) {
  return std::make_unique<HyperTreeGeometry>(grid, inputCache);
}

}  // namespace gpuhist
