#include "adapters/geometry/CellGeometry.h"

#include <vtkBezierCurve.h>
#include <vtkBezierHexahedron.h>
#include <vtkBezierQuadrilateral.h>
#include <vtkBezierTetra.h>
#include <vtkBezierTriangle.h>
#include <vtkBezierWedge.h>
#include <vtkDoubleArray.h>
#include <vtkMath.h>
#include <vtkPoints.h>

#include <cmath>
#include <format>
#include <map>
#include <mutex>
#include <numeric>
#include <tuple>
#include <vector>

#include "core/base/Errors.h"
#include "core/geometry/Vectors.h"

namespace gpuhist {
namespace {

/// Reads coordinates relative to `origin`, so that a cell far from zero loses no precision.
void readPoints(vtkPoints& from, const Point& origin, Points& points) {
  points.resize(from.GetNumberOfPoints());
  for (std::size_t i = 0; i < points.size(); ++i) {
    from.GetPoint(static_cast<vtkIdType>(i), points[i].data());
    points[i] = addScaled(points[i], origin, -1);
  }
}

double computeTriangulatedSize(vtkCell& cell, const Point& origin) {
  vtkNew<vtkIdList> ids;
  vtkNew<vtkPoints> corners;
  corners->SetDataTypeToDouble();
  cell.Triangulate(0, ids, corners);
  Points points;
  readPoints(*corners, origin, points);
  return sumSimplexSizes(points, cell.GetCellDimension(), cell.GetCellDimension() + 1);
}

/// True for Lagrange and Bezier cells.
bool isArbitraryOrder(vtkCell& cell) {
  return cell.GetCellType() >= VTK_LAGRANGE_CURVE;
}

/// The weights of a Bezier cell, which are empty unless it is rational; null for other cells.
vtkDoubleArray* findRationalWeights(vtkCell& cell) {
  switch (cell.GetCellType()) {
    case VTK_BEZIER_CURVE:
      return static_cast<vtkBezierCurve&>(cell).GetRationalWeights();
    case VTK_BEZIER_TRIANGLE:
      return static_cast<vtkBezierTriangle&>(cell).GetRationalWeights();
    case VTK_BEZIER_QUADRILATERAL:
      return static_cast<vtkBezierQuadrilateral&>(cell).GetRationalWeights();
    case VTK_BEZIER_TETRAHEDRON:
      return static_cast<vtkBezierTetra&>(cell).GetRationalWeights();
    case VTK_BEZIER_HEXAHEDRON:
      return static_cast<vtkBezierHexahedron&>(cell).GetRationalWeights();
    case VTK_BEZIER_WEDGE:
      return static_cast<vtkBezierWedge&>(cell).GetRationalWeights();
    default:
      return nullptr;
  }
}

/// Returns the first two degrees of a cell whose point count does not determine them, or zeros.
/// Throws if the degrees require more points than the cell has: VTK would write out of bounds.
std::array<int, 2> getValidatedDegrees(vtkCell& cell) {
  const int* order = nullptr;  // The degree of each direction, and then the point count.
  if (!isArbitraryOrder(cell)) {
    return {};
  }
  if (auto* quadrilateral = dynamic_cast<vtkHigherOrderQuadrilateral*>(&cell)) {
    order = quadrilateral->GetOrder();
  } else if (auto* hexahedron = dynamic_cast<vtkHigherOrderHexahedron*>(&cell)) {
    order = hexahedron->GetOrder();
  } else if (auto* wedge = dynamic_cast<vtkHigherOrderWedge*>(&cell)) {
    order = wedge->GetOrder();
  } else {
    return {};
  }
  if (const int required = order[cell.GetCellDimension()]; required > cell.GetNumberOfPoints()) {
    throw InvalidArgumentError(
        std::format("Input has a {} with {} points, but its degrees require {}.",
                    cell.GetClassName(), cell.GetNumberOfPoints(), required));
  }
  return {order[0], order[1]};
}

// The layout of VTK's derivatives differs between the Lagrange and Bezier types, so they are
// replaced by five-point finite differences, which are exact up to order four.
constexpr double kStep = 1.0 / 128;
constexpr std::array<double, 4> kStencilSteps{-2, -1, 1, 2};
constexpr std::array<double, 4> kStencilFactors{1, -8, 8, -1};

/// `samples` has `pointCount` shape function values for each stencil point of each derivative.
/// `weights` is null unless the functions are rational.
std::vector<double> differentiateSamples(const std::vector<double>& samples, std::size_t pointCount,
                                         const double* weights) {
  std::vector<double> derivatives(samples.size() / kStencilFactors.size());
  const double* values = samples.data();
  for (std::size_t first = 0; first < derivatives.size(); first += pointCount) {
    for (const double factor : kStencilFactors) {
      const double scale =
          weights ? 1 / std::inner_product(values, values + pointCount, weights, 0.0) : 1;
      for (std::size_t i = 0; i < pointCount; ++i) {
        const double value = weights ? values[i] * weights[i] * scale : values[i];
        derivatives[first + i] += factor * value / (12 * kStep);
      }
      values += pointCount;
    }
  }
  return derivatives;
}

struct QuadraturePoint {
  double at;
  double weight;
};

/// Gauss-Legendre rules on [0, 1], exact for the volumes of quadratic and of cubic cells.
const std::vector<QuadraturePoint>& getQuadratureRule(vtkCell& cell) {
  static const std::vector<QuadraturePoint> threePointRule{
      {0.1127016653792583, 5.0 / 18}, {0.5, 8.0 / 18}, {0.8872983346207417, 5.0 / 18}};
  static const std::vector<QuadraturePoint> fivePointRule{
      {0.046910077030668004, 0.11846344252809454},
      {0.23076534494715845, 0.23931433524968324},
      {0.5, 64.0 / 225},
      {0.7692346550528415, 0.23931433524968324},
      {0.953089922969332, 0.11846344252809454}};
  return cell.GetCellDimension() == 3 && !isArbitraryOrder(cell) ? threePointRule : fivePointRule;
}

/// The shape functions of one cell type and order at the points of its quadrature rule.
struct ShapeTable {
  std::vector<double> quadratureWeights;
  /// Indexed by quadrature point, parametric direction and cell point.
  std::vector<double> derivatives;
  std::vector<double> samples;  ///< The input of `differentiateSamples`, for arbitrary orders.

  void appendPoint(vtkCell& cell, const Point& at, double weight) {
    quadratureWeights.push_back(weight);
    const vtkIdType pointCount = cell.GetNumberOfPoints();
    std::vector<double> values(3 * pointCount);
    if (!isArbitraryOrder(cell)) {
      cell.InterpolateDerivs(at.data(), values.data());
      derivatives.insert(derivatives.end(), values.begin(),
                         values.begin() + cell.GetCellDimension() * pointCount);
      return;
    }
    for (int axis = 0; axis < cell.GetCellDimension(); ++axis) {
      for (const double steps : kStencilSteps) {
        Point shifted = at;
        shifted[axis] += steps * kStep;
        cell.InterpolateFunctions(shifted.data(), values.data());
        samples.insert(samples.end(), values.begin(), values.begin() + pointCount);
      }
    }
  }
};

/// `cell` must not be rational.
ShapeTable tabulateShapeFunctions(vtkCell& cell) {
  static const std::vector<QuadraturePoint> onePointRule{{0, 1}};
  const int dimension = cell.GetCellDimension();
  const int edges = cell.GetNumberOfEdges();
  const bool isTetrahedron = dimension == 3 && edges == 6;
  const bool hasTriangleBase = isTetrahedron || edges == (dimension == 2 ? 3 : 9);
  const std::vector<QuadraturePoint>& rule = getQuadratureRule(cell);
  ShapeTable table;
  for (const QuadraturePoint& u : rule) {
    for (const QuadraturePoint& v : dimension > 1 ? rule : onePointRule) {
      for (const QuadraturePoint& w : dimension > 2 ? rule : onePointRule) {
        // Maps the unit cube onto the cell's parametric space (Duffy transform).
        const double depth = hasTriangleBase ? 1 - u.at : 1;
        const double height = isTetrahedron ? depth * (1 - v.at) : 1;
        table.appendPoint(cell, {u.at, v.at * depth, w.at * height},
                          u.weight * v.weight * w.weight * depth * height);
      }
    }
  }
  if (isArbitraryOrder(cell)) {
    table.derivatives = differentiateSamples(table.samples, cell.GetNumberOfPoints(), nullptr);
  }
  return table;
}

/// Computes each table once per process, because VTK takes up to 0.2 ms for one sample.
const ShapeTable& getShapeTable(vtkCell& cell) {
  using Key = std::tuple<int, vtkIdType, std::array<int, 2>>;
  static std::mutex mutex;
  static std::map<Key, ShapeTable> tables;
  thread_local std::map<Key, const ShapeTable*> localTables;  // Avoids a lock for each cell.
  const Key key{cell.GetCellType(), cell.GetNumberOfPoints(), getValidatedDegrees(cell)};
  const ShapeTable*& table = localTables[key];
  if (table == nullptr) {
    const std::lock_guard lock(mutex);
    table = tables.contains(key) ? &tables.at(key) : &(tables[key] = tabulateShapeFunctions(cell));
  }
  return *table;
}

/// Integrates the Jacobian determinant of the cell's shape functions. Removes its rational weights.
double integrateCellSize(vtkCell& cell, const Points& points) {
  std::vector<double> weights;
  if (vtkDoubleArray* array = findRationalWeights(cell)) {
    weights.assign(array->Begin(), array->End());
    array->Reset();
  }
  const ShapeTable& table = getShapeTable(cell);
  const std::vector<double> rationalDerivatives =
      weights.empty() ? std::vector<double>()
                      : differentiateSamples(table.samples, points.size(), weights.data());
  const double* derivative = (weights.empty() ? table.derivatives : rationalDerivatives).data();
  const int dimension = cell.GetCellDimension();
  double sum = 0;
  for (const double weight : table.quadratureWeights) {
    std::array<Point, 3> tangents{};
    for (int axis = 0; axis < dimension; ++axis) {
      for (const Point& point : points) {
        tangents[axis] = addScaled(tangents[axis], point, *derivative++);
      }
    }
    sum += weight * computeSpannedSize(tangents, dimension);
  }
  return std::abs(sum);
}

}  // namespace

double computeCellSize(vtkCell& cell) {
  const int dimension = cell.GetCellDimension();
  if (dimension == 0 || cell.GetNumberOfPoints() <= dimension) {
    return 0;
  }
  Point origin;
  cell.GetPoints()->GetPoint(0, origin.data());
  thread_local Points points;
  readPoints(*cell.GetPoints(), origin, points);
  switch (cell.GetCellType()) {
    case VTK_CONVEX_POINT_SET:
    case VTK_CUBIC_LINE:
    case VTK_QUADRATIC_POLYGON:
    case VTK_TRIQUADRATIC_PYRAMID:
      return computeTriangulatedSize(cell, origin);
    default:
      return integrateCellSize(cell, points);
  }
}

Point computeCellCenter(vtkCell& cell) {
  Point center{vtkMath::Nan(), vtkMath::Nan(), vtkMath::Nan()};
  if (cell.GetCellType() != VTK_EMPTY_CELL && cell.GetNumberOfPoints() > cell.GetCellDimension()) {
    getValidatedDegrees(cell);
    thread_local std::vector<double> weights;
    weights.resize(cell.GetNumberOfPoints());
    Point parametric{};
    int part = cell.GetParametricCenter(parametric.data());
    cell.EvaluateLocation(part, parametric.data(), center.data(), weights.data());
  }
  return center;
}

}  // namespace gpuhist
