#include "adapters/geometry/CellGeometry.h"

#include <gmock/gmock.h>
#include <vtkCell.h>
#include <vtkCellData.h>
#include <vtkCellType.h>
#include <vtkIdList.h>
#include <vtkNew.h>
#include <vtkPoints.h>
#include <vtkStructuredGrid.h>
#include <vtkUnstructuredGrid.h>

#include <cmath>
#include <functional>
#include <map>
#include <numbers>
#include <random>

#include "adapters/Inputs.h"
#include "adapters/geometry/CellReader.h"
#include "adapters/geometry/Geometry.h"
#include "core/base/Errors.h"

namespace gpuhist {
namespace {

using Points = std::vector<Point>;
using Map = std::function<Point(const Point&)>;

/// A mesh of one cell, whose connectivity is `corners` in order, or the face stream `stream`.
vtkSmartPointer<vtkUnstructuredGrid> makeSingleCellMesh(int type, const Points& corners,
                                                        const std::vector<vtkIdType>& stream = {}) {
  vtkNew<vtkPoints> points;
  points->SetDataTypeToDouble();
  vtkNew<vtkIdList> ids;
  for (const Point& corner : corners) {
    ids->InsertNextId(points->InsertNextPoint(corner.data()));
  }
  if (!stream.empty()) {
    ids->SetNumberOfIds(static_cast<vtkIdType>(stream.size()));
    std::copy(stream.begin(), stream.end(), ids->begin());
  }
  auto mesh = vtkSmartPointer<vtkUnstructuredGrid>::New();
  mesh->SetPoints(points);
  mesh->InsertNextCell(type, ids);
  return mesh;
}

std::vector<double> computeSizes(vtkDataSet* mesh) {
  const InputCache::ScopedLock cache(getObjectCache(), mesh);
  return readValues(getGeometry(*cache, cache->leaves().front()).getCellSizes());
}

Point computeCenter(vtkDataSet* mesh, vtkIdType cell = 0) {
  const InputCache::ScopedLock cache(getObjectCache(), mesh);
  const auto [x, y, z] =
      getGeometry(*cache, cache->leaves().front()).getCoordinates(ElementType::Cells);
  return {readDouble(*x, cell), readDouble(*y, cell), readDouble(*z, cell)};
}

Point evaluateParametricCenter(vtkCell& cell) {
  Point parametric{};
  Point center{};
  std::vector<double> weights(cell.GetNumberOfPoints());
  int part = cell.GetParametricCenter(parametric.data());
  cell.EvaluateLocation(part, parametric.data(), center.data(), weights.data());
  return center;
}

Points makeRandomPoints(std::size_t count, std::mt19937& generator) {
  std::uniform_real_distribution<double> distribution(-10, 10);
  Points points(count);
  for (Point& point : points) {
    std::ranges::generate(point, [&] { return distribution(generator); });
  }
  return points;
}

void setDegrees(vtkUnstructuredGrid& mesh, const Point& degrees) {
  vtkNew<vtkDoubleArray> array;
  array->SetNumberOfComponents(3);
  array->InsertNextTuple(degrees.data());
  mesh.GetCellData()->SetHigherOrderDegrees(array);
}

double computeSize(int type, const Points& corners, const std::vector<vtkIdType>& stream = {}) {
  return computeSizes(makeSingleCellMesh(type, corners, stream)).at(0);
}

struct CellTypeCase {
  int type;
  int pointCount;
  double size;  ///< In parametric coordinates.
};

/// The size of the cell whose points are the images of its parametric coordinates.
double computeMappedSize(const CellTypeCase& cellType, const Map& map) {
  Points corners(cellType.pointCount);
  const auto prototype = makeSingleCellMesh(cellType.type, corners);
  const double* coordinates = prototype->GetCell(0)->GetParametricCoords();
  for (Point& corner : corners) {
    corner = map({coordinates[0], coordinates[1], coordinates[2]});
    coordinates += 3;
  }
  return computeSize(cellType.type, corners);
}

constexpr std::array<CellTypeCase, 32> kCellTypes{{{VTK_LINE, 2, 1},
                                                   {VTK_QUADRATIC_EDGE, 3, 1},
                                                   {VTK_CUBIC_LINE, 4, 2},
                                                   {VTK_LAGRANGE_CURVE, 4, 1},
                                                   {VTK_TRIANGLE, 3, 0.5},
                                                   {VTK_PIXEL, 4, 1},
                                                   {VTK_QUAD, 4, 1},
                                                   {VTK_QUADRATIC_TRIANGLE, 6, 0.5},
                                                   {VTK_BIQUADRATIC_TRIANGLE, 7, 0.5},
                                                   {VTK_QUADRATIC_QUAD, 8, 1},
                                                   {VTK_BIQUADRATIC_QUAD, 9, 1},
                                                   {VTK_QUADRATIC_LINEAR_QUAD, 6, 1},
                                                   {VTK_LAGRANGE_TRIANGLE, 10, 0.5},
                                                   {VTK_LAGRANGE_QUADRILATERAL, 16, 1},
                                                   {VTK_TETRA, 4, 1.0 / 6},
                                                   {VTK_VOXEL, 8, 1},
                                                   {VTK_HEXAHEDRON, 8, 1},
                                                   {VTK_WEDGE, 6, 0.5},
                                                   {VTK_PYRAMID, 5, 1.0 / 3},
                                                   {VTK_QUADRATIC_TETRA, 10, 1.0 / 6},
                                                   {VTK_QUADRATIC_HEXAHEDRON, 20, 1},
                                                   {VTK_BIQUADRATIC_QUADRATIC_HEXAHEDRON, 24, 1},
                                                   {VTK_TRIQUADRATIC_HEXAHEDRON, 27, 1},
                                                   {VTK_QUADRATIC_WEDGE, 15, 0.5},
                                                   {VTK_QUADRATIC_LINEAR_WEDGE, 12, 0.5},
                                                   {VTK_BIQUADRATIC_QUADRATIC_WEDGE, 18, 0.5},
                                                   {VTK_LAGRANGE_TETRAHEDRON, 20, 1.0 / 6},
                                                   {VTK_LAGRANGE_HEXAHEDRON, 64, 1},
                                                   {VTK_LAGRANGE_WEDGE, 40, 0.5},
                                                   {VTK_BEZIER_TETRAHEDRON, 10, 1.0 / 6},
                                                   {VTK_BEZIER_HEXAHEDRON, 27, 1},
                                                   {VTK_BEZIER_WEDGE, 18, 0.5}}};

TEST(CellGeometryTest, ComputesSizeOfEveryCellTypeAndItsReflection) {
  for (const CellTypeCase& cellType : kCellTypes) {
    for (const double scale : {3.0, -3.0}) {
      const double size = computeMappedSize(cellType, [&](const Point& p) {
        return Point{100 + scale * p[0] + p[1], p[1] - 7 + p[2], p[2]};
      });
      EXPECT_NEAR(size, 3 * cellType.size, 1e-12) << "type " << cellType.type;
    }
  }
}

TEST(CellGeometryTest, MinPointCountAcceptsTheSmallestCellOfEachType) {
  EXPECT_EQ(getMinPointCount(VTK_QUADRATIC_HEXAHEDRON), 20);
  const std::map<int, int> minPointCounts{{VTK_EMPTY_CELL, 0},
                                          {VTK_POLY_VERTEX, 1},
                                          {VTK_POLY_LINE, 2},
                                          {VTK_POLYGON, 3},
                                          {VTK_TRIANGLE_STRIP, 3},
                                          {VTK_POLYHEDRON, 4},
                                          {VTK_CONVEX_POINT_SET, 4},
                                          {VTK_QUADRATIC_POLYGON, 6},
                                          {VTK_LAGRANGE_CURVE, 2},
                                          {VTK_LAGRANGE_TRIANGLE, 3},
                                          {VTK_LAGRANGE_QUADRILATERAL, 4},
                                          {VTK_LAGRANGE_TETRAHEDRON, 4},
                                          {VTK_LAGRANGE_WEDGE, 6},
                                          {VTK_LAGRANGE_HEXAHEDRON, 8}};
  for (const auto& [type, count] : minPointCounts) {
    EXPECT_LE(getMinPointCount(type), count) << "type " << type;
  }
}

TEST(CellGeometryTest, ComputesSizeOfQuadraticPyramids) {
  Points points{{0, 0, 0}, {2, 0, 0}, {2, 2, 0}, {0, 2, 0}, {1, 1, 3}};
  const auto appendCentroid = [&](const std::vector<int>& corners) {
    Point mean{};
    for (const int corner : corners) {
      for (int axis = 0; axis < 3; ++axis) {
        mean[axis] += points[corner][axis] / static_cast<double>(corners.size());
      }
    }
    points.push_back(mean);
  };
  for (const std::vector<int>& edge : std::vector<std::vector<int>>{
           {0, 1}, {1, 2}, {2, 3}, {3, 0}, {0, 4}, {1, 4}, {2, 4}, {3, 4}}) {
    appendCentroid(edge);
  }
  EXPECT_NEAR(computeSize(VTK_QUADRATIC_PYRAMID, points), 4, 1e-12);
  for (const std::vector<int>& face : std::vector<std::vector<int>>{
           {0, 1, 2, 3}, {0, 1, 4}, {1, 2, 4}, {2, 3, 4}, {3, 0, 4}, {0, 1, 2, 3, 4}}) {
    appendCentroid(face);
  }
  EXPECT_NEAR(computeSize(VTK_TRIQUADRATIC_PYRAMID, points), 4, 1e-12);
}

TEST(CellGeometryTest, ComputesSizeWithCurvedAndWarpedFaces) {
  const Map quadraticMap = [](const Point& p) {
    return Point{p[0], p[1], p[2] * (1 + p[0] * p[0])};
  };
  EXPECT_NEAR(computeMappedSize({VTK_QUADRATIC_HEXAHEDRON, 20, 1}, quadraticMap), 4.0 / 3, 1e-14);
  const Map bilinearMap = [](const Point& p) {
    return Point{p[0], p[1], p[2] * (1 + p[0] * p[1])};
  };
  EXPECT_EQ(computeMappedSize({VTK_HEXAHEDRON, 8, 1}, bilinearMap), 1.25);
}

TEST(CellGeometryTest, ComputesSizeOfCellsWithVariablePointCount) {
  const Points corner{{2, 1, 0}, {1, 1, 0}, {1, 2, 0}, {0, 2, 0}, {0, 0, 0}, {2, 0, 0}};
  EXPECT_EQ(computeSize(VTK_POLYGON, corner), 3);
  EXPECT_EQ(computeSize(VTK_POLY_LINE, corner), 7);
  EXPECT_EQ(computeSize(VTK_POLY_VERTEX, corner), 0);
  EXPECT_EQ(computeSize(VTK_TRIANGLE_STRIP, {{0, 0, 0}, {0, 1, 0}, {2, 0, 0}, {2, 1, 0}}), 2);
}

TEST(CellGeometryTest, ComputesSizeOfPolyhedronWithExteriorCenter) {
  const std::vector<std::array<double, 2>> outline{{9, 1}, {1, 1}, {1, 9}, {0, 9}, {0, 0}, {9, 0}};
  Points points;
  for (const double z : {0, 2}) {
    for (const auto& [x, y] : outline) {
      points.push_back({x, y, z});
    }
  }
  std::vector<vtkIdType> faces{8, 6, 5, 4, 3, 2, 1, 0, 6, 6, 7, 8, 9, 10, 11};
  for (vtkIdType i = 0; i < 6; ++i) {
    faces.insert(faces.end(), {4, i, (i + 1) % 6, (i + 1) % 6 + 6, i + 6});
  }
  EXPECT_NEAR(computeSize(VTK_POLYHEDRON, points, faces), 34, 1e-12);
  EXPECT_NEAR(computeSize(VTK_HEXAGONAL_PRISM, points), 34, 1e-12);
}

TEST(CellGeometryTest, ComputesSizeOfConvexCellWithInconsistentWinding) {
  const Points points{{0, 0, 0}, {6, 0, 0}, {0, 1, 0}, {0, 0, 1}};
  EXPECT_EQ(
      computeSize(VTK_POLYHEDRON, points, {4, 3, 0, 1, 2, 3, 0, 1, 3, 3, 0, 2, 3, 3, 1, 2, 3}), 1);
  EXPECT_EQ(computeSize(VTK_CONVEX_POINT_SET, points), 1);
}

TEST(CellGeometryTest, SubtractsACavityForEveryFaceWinding) {
  const Points points{{0, 0, 0}, {12, 0, 0}, {0, 12, 0}, {0, 0, 12},
                      {1, 1, 1}, {7, 1, 1},  {1, 2, 1},  {1, 1, 2}};
  const std::vector<std::array<vtkIdType, 3>> triangles{{0, 1, 2}, {0, 1, 3}, {0, 2, 3}, {1, 2, 3},
                                                        {4, 5, 6}, {4, 5, 7}, {4, 6, 7}, {5, 6, 7}};
  for (int reversedFaces = 0; reversedFaces < 256; ++reversedFaces) {
    std::vector<vtkIdType> faces{8};
    for (int face = 0; face < 8; ++face) {
      const auto [a, b, c] = triangles[face];
      const bool isReversed = ((reversedFaces >> face) & 1) != 0;
      faces.insert(faces.end(), {3, a, isReversed ? c : b, isReversed ? b : c});
    }
    EXPECT_NEAR(computeSize(VTK_POLYHEDRON, points, faces), 288 - 1, 1e-10) << reversedFaces;
  }
}

TEST(CellGeometryTest, ComputesCellCenters) {
  const Points square{{0, 0, 1}, {2, 0, 1}, {2, 4, 1}, {0, 4, 1}};
  EXPECT_EQ(computeCenter(makeSingleCellMesh(VTK_QUAD, square)), (Point{1, 2, 1}));
  EXPECT_TRUE(std::isnan(computeCenter(makeSingleCellMesh(VTK_EMPTY_CELL, {}))[0]));
}

TEST(CellGeometryTest, CentersOfLinearCellsAreBitIdenticalToVtk) {
  std::mt19937 generator(1);
  for (int type = VTK_VERTEX; type <= VTK_HEXAGONAL_PRISM; ++type) {
    for (int trial = 0; trial < 20; ++trial) {
      const int fixedCount = getMinPointCount(type);
      const auto mesh = makeSingleCellMesh(
          type, makeRandomPoints(fixedCount > 0 ? fixedCount : 3 + trial, generator));
      EXPECT_EQ(computeCenter(mesh), evaluateParametricCenter(*mesh->GetCell(0)))
          << "type " << type;
    }
  }
}

TEST(CellGeometryTest, CurvilinearCellsMatchVtkForEveryDimensionAndPointType) {
  std::mt19937 generator(2);
  for (int axes = 0; axes < 8; ++axes) {
    for (const int pointType : {VTK_FLOAT, VTK_DOUBLE, VTK_INT}) {
      vtkNew<vtkStructuredGrid> grid;
      const std::array size{(axes & 1) != 0 ? 3 : 1, (axes & 2) != 0 ? 4 : 1,
                            (axes & 4) != 0 ? 5 : 1};
      grid->SetDimensions(size.data());
      vtkNew<vtkPoints> points;
      points->SetDataType(pointType);
      for (const Point& point :
           makeRandomPoints(countElements({size[0], size[1], size[2]}), generator)) {
        points->InsertNextPoint(point.data());
      }
      grid->SetPoints(points);
      for (vtkIdType cell = 0; cell < grid->GetNumberOfCells(); ++cell) {
        EXPECT_EQ(computeCenter(grid, cell), evaluateParametricCenter(*grid->GetCell(cell)))
            << axes;
      }
    }
  }
}

TEST(CellGeometryTest, RationalWeightsApplyOnlyToTheirOwnCell) {
  const auto computeArcLength = [](std::optional<double> weight) {
    const auto mesh = makeSingleCellMesh(VTK_BEZIER_CURVE, {{1, 0, 0}, {0, 1, 0}, {1, 1, 0}});
    if (weight) {
      mesh->GetPointData()->SetRationalWeights(makeDoubleArray("weights", {1, 1, *weight}));
    }
    return computeSizes(mesh).at(0);
  };
  const double parabolaLength = 1 + std::asinh(1.0) / std::numbers::sqrt2;
  EXPECT_NEAR(computeArcLength(std::sqrt(0.5)), std::numbers::pi / 2, 1e-5);
  EXPECT_NEAR(computeArcLength(std::nullopt), parabolaLength, 1e-3);
  EXPECT_NEAR(computeArcLength(1), parabolaLength, 1e-3);
}

TEST(CellGeometryTest, DistinguishesDegreesWithEqualPointCounts) {
  // The corners, and then the midpoints of the two quadratic edges.
  const auto alongX =
      makeSingleCellMesh(VTK_LAGRANGE_QUADRILATERAL,
                         {{0, 0, 0}, {2, 0, 0}, {2, 3, 0}, {0, 3, 0}, {1, 0, 0}, {1, 3, 0}});
  const auto alongY =
      makeSingleCellMesh(VTK_LAGRANGE_QUADRILATERAL,
                         {{0, 0, 0}, {2, 0, 0}, {2, 4, 0}, {0, 4, 0}, {2, 2, 0}, {0, 2, 0}});
  setDegrees(*alongX, {2, 1, 0});
  setDegrees(*alongY, {1, 2, 0});
  EXPECT_NEAR(computeSizes(alongX).at(0), 6, 1e-12);
  EXPECT_NEAR(computeSizes(alongY).at(0), 8, 1e-12);
}

TEST(CellGeometryTest, RejectsDegreesThatRequireMorePoints) {
  const auto mesh = makeSingleCellMesh(VTK_LAGRANGE_HEXAHEDRON, Points(27));
  setDegrees(*mesh, {9, 9, 9});
  const auto throwsError = testing::ThrowsMessage<InvalidArgumentError>(
      testing::HasSubstr("27 points, but its degrees require 1000"));
  vtkObject::GlobalWarningDisplayOff();
  EXPECT_THAT([&] { computeSizes(mesh); }, throwsError);
  EXPECT_THAT([&] { computeCenter(mesh); }, throwsError);
  vtkObject::GlobalWarningDisplayOn();
}

}  // namespace
}  // namespace gpuhist
