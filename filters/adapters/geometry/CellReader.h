#pragma once

#include <vtkDataSet.h>
#include <vtkSmartPointer.h>

#include <algorithm>
#include <cstdint>
#include <functional>

namespace gpuhist {

/// VTK reads out of bounds for a cell that has fewer points than this.
int getMinPointCount(std::uint8_t cellType);

/// Counts the points that have coordinates. For a curvilinear or rectilinear grid, VTK's count
/// depends only on the extent.
vtkIdType countStoredPoints(vtkDataSet& data);

/// Reads the cells of a data set from multiple threads. This includes blanked cells, which the data
/// set itself returns as empty.
class CellReader {
public:
  explicit CellReader(vtkDataSet& data);

  vtkDataSet* operator->() const { return mesh_; }
  vtkIdType pointCount() const { return pointCount_; }

  /// Throws `InvalidArgumentError` if the point ids [begin, end) are too few for `type` or out of
  /// range.
  template <class Id>
  void validateCell(vtkIdType cell, int type, const Id* begin, const Id* end) const {
    if (end - begin < getMinPointCount(type) ||
        std::any_of(begin, end, [this](Id point) { return point < 0 || point >= pointCount_; })) {
      throwInvalidCell(cell);
    }
  }
  /// Reads and validates the point ids of `cell`, and returns its type.
  int readCell(vtkIdType cell, vtkIdList& points) const;

  /// If false, only one thread may read at a time.
  bool supportsConcurrentReads() const;
  /// Calls `parallelFor` on `count` items that each read a cell; serial unless reads are
  /// thread-safe.
  void forEachCellRange(std::uint64_t count,
                        const std::function<void(std::uint64_t, std::uint64_t)>& work) const;

private:
  [[noreturn]] static void throwInvalidCell(vtkIdType cell);

  vtkSmartPointer<vtkDataSet> mesh_;
  vtkIdType pointCount_;
};

}  // namespace gpuhist
