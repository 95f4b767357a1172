#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <variant>

#include "core/geometry/Boxes.h"

namespace gpuhist {

/// The linear cell types, with VTK's numbers and point orders.
enum class CellType : std::uint8_t {
  Empty,
  Vertex,
  PolyVertex,
  Line,
  PolyLine,
  Triangle,
  TriangleStrip,
  Polygon,
  Pixel,
  Quad,
  Tetrahedron,
  Voxel,
  Hexahedron,
  Wedge,
  Pyramid,
  PentagonalPrism,
  HexagonalPrism,
  Polyhedron = 42
};

/// The x, y and z coordinates of each point of a mesh, interleaved.
using PointArray = std::variant<std::span<const float>, std::span<const double>>;

/// A view of one cell. Ids must be in range, and at least as many as a fixed-size type requires.
struct LinearCell {
  CellType type;
  std::span<const std::int64_t> pointIds;
  /// For each face of a polyhedron, the number of its points followed by their ids.
  std::span<const std::int64_t> faces = {};
};

/// The cells of an unstructured mesh. Each offset array has one more entry than `types`.
struct UnstructuredCells {
  std::span<const std::uint8_t> types;
  std::span<const std::int64_t> offsets;
  std::span<const std::int64_t> connectivity;
  std::span<const std::int64_t> faceOffsets = {};  ///< May be empty if there are no polyhedra.
  std::span<const std::int64_t> faces = {};

  LinearCell getCell(std::size_t id) const;
};

/// Returns cell `id` of a curvilinear grid with `pointCounts`. It refers to `pointIds`.
LinearCell getCurvilinearCell(const GridSize& pointCounts, std::int64_t id,
                              std::array<std::int64_t, 8>& pointIds);

/// Returns 0 to 3, or nullopt if `type` is not an enumerator, such as the number of a curved type.
std::optional<int> getCellDimension(CellType type);

/// Returns the length, area or volume, which is non-negative and depends only on the cell's points
/// and their order.
double computeCellSize(const PointArray& points, const LinearCell& cell);

/// Returns VTK's parametric center, the mean of the points of a polygon or a polyhedron, or NaN for
/// an empty cell.
Point computeCellCenter(const PointArray& points, const LinearCell& cell);

}  // namespace gpuhist
