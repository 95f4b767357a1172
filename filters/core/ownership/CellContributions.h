#pragma once

#include <optional>

#include "core/ownership/Pieces.h"

namespace gpuhist {

/// The sentinel volume of a point that belongs to no counted cell.
constexpr double kNoVolume = -1;

/// The cells of one mesh on this rank.
struct MeshCells {
  std::uint64_t pointCount = 0;
  int dimension = 0;
  /// Returns the cell sizes as doubles. Not called for an unstructured mesh of dimension 0.
  std::function<ColumnPtr()> getSizes;
  ColumnPtr states;       ///< A `TupleState` for each cell. Only counted cells contribute.
  bool isMasked = false;  ///< If false, all cells are counted.
  bool hasEqualCells = false;
  std::optional<GridSize> gridPoints;  ///< The point counts of a structured mesh.
  /// For an unstructured mesh: replaces `points` with the point indices of `cell`.
  std::function<void(std::uint64_t cell, std::vector<std::int64_t>& points)> readCellPoints;
  /// For an image or a rectilinear grid: the cell widths, and the point volumes given the widths
  /// just outside the extent, which are zero at the boundary of the grid.
  const AxisTables* gridWidths = nullptr;
  std::function<ColumnPtr(const Point& before, const Point& after)> computeGridVolumes;
};

struct PointVolumes {
  ColumnPtr volumes;
  bool mayHaveNoVolume = false;  ///< If false, no volume is `kNoVolume`.
  /// Optional, and cheaper to read than `volumes`: zero exactly where the volume is `kNoVolume`.
  ColumnPtr cellCounts{};
};

/// The contribution of each counted cell of one mesh to each of its points: size / point count.
class CellContributions {
public:
  virtual ~CellContributions() = default;
  virtual void appendContributions(std::uint64_t point,
                                   std::vector<double>& contributions) const = 0;
  /// The result of `sumContributions` for each point.
  virtual PointVolumes computeVolumes() const = 0;
};

std::unique_ptr<CellContributions> makeCellContributions(const MeshCells& mesh);

/// An order-independent sum, which reorders `contributions`. It ignores elements equal to
/// `kNoVolume`, and returns `kNoVolume` if there are no others.
double sumContributions(std::vector<double>& contributions);

}  // namespace gpuhist
