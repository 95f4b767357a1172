#include "adapters/output/HistogramOutput.h"

#include <vtkCellData.h>
#include <vtkRectilinearGrid.h>
#include <vtkStringArray.h>
#include <vtkTable.h>
#include <vtkUnsignedCharArray.h>

#include <algorithm>
#include <array>
#include <iterator>
#include <limits>
#include <map>
#include <mutex>
#include <type_traits>
#include <utility>

#include "adapters/array/IdList.h"
#include "adapters/array/OutputArrays.h"
#include "adapters/output/BinningMetadata.h"
#include "core/base/ParallelFor.h"

namespace gpuhist {
namespace {

/// Fills the empty `fields`. As with `AddArray`, an array replaces an earlier one of the same name.
/// That function compares each name with all others, so the arrays are added while unnamed.
void setArrays(vtkFieldData& fields, const std::vector<vtkSmartPointer<vtkAbstractArray>>& arrays) {
  std::map<std::string, std::size_t> indices;
  std::vector<vtkAbstractArray*> distinct;
  for (vtkAbstractArray* array : arrays) {
    const std::size_t index = indices.try_emplace(array->GetName(), indices.size()).first->second;
    distinct.resize(indices.size());
    distinct[index] = array;
  }
  fields.AllocateArrays(static_cast<int>(distinct.size()));
  for (vtkAbstractArray* array : distinct) {
    const std::string name = array->GetName();
    array->SetName(nullptr);
    fields.AddArray(array);
    array->SetName(name.c_str());
  }
}

constexpr double kGroupAxisLength = 1.5;
/// A grid with a larger aspect ratio would be too thin to read in world coordinates.
constexpr double kMaxAspectRatio = 10;

std::string getAxisTitle(const AxisSelection& axis) {
  constexpr std::array kPositionTitles{"X", "Y", "Z", "Radius"};
  if (axis.source != AxisSource::Array) {
    return kPositionTitles.at(std::to_underlying(axis.source) - std::to_underlying(AxisSource::X));
  }
  // ParaView does not send empty strings to the client.
  std::string name = axis.array.name.empty() ? "Scalars" : axis.array.name;
  if (axis.component == 0) {
    return name;
  }
  return name + " (" + (axis.component < 0 ? "magnitude" : std::to_string(axis.component)) + ")";
}

std::string getWeightTitle(const InputSelection& selection) {
  const std::string& name = selection.weight.name;
  if (selection.weightByCellSize) {
    return name.empty() ? "Cell size" : name + " \u00d7 cell size";
  }
  return name;
}

vtkSmartPointer<vtkAbstractArray> adoptNamedArray(NamedArray& array) {
  const auto adopt = [&array]<class Values>(Values& values) -> vtkSmartPointer<vtkAbstractArray> {
    if constexpr (std::is_same_v<Values, std::vector<std::string>>) {
      auto strings = vtkSmartPointer<vtkStringArray>::New();
      strings->SetName(array.name.c_str());
      for (const std::string& value : values) {
        strings->InsertNextValue(value);
      }
      return strings;
    } else {
      return adoptArray(array.name, std::move(values), static_cast<int>(array.componentCount));
    }
  };
  return std::visit(adopt, array.values);
}

/// Whether the axes are the linear positions X, Y (and Z), so that the grid can overlay the data.
bool usesWorldCoordinates(const HistogramOutput& result, const HistogramMetadata& metadata) {
  constexpr std::array kSources{AxisSource::X, AxisSource::Y, AxisSource::Z};
  if (!result.options.grouping.isPooled()) {
    return false;
  }
  std::vector<double> sides;
  for (std::size_t axis = 0; axis < metadata.axes.size(); ++axis) {
    const AxisMetadata& axisMetadata = metadata.axes[axis];
    if (result.selection.axes[axis].source != kSources[axis] ||
        axisMetadata.scale != Scale::Linear) {
      return false;
    }
    sides.push_back(axisMetadata.high - axisMetadata.low);
  }
  const auto [shortest, longest] = std::ranges::minmax_element(sides);
  return *longest / *shortest <= kMaxAspectRatio;
}

/// Gives `grid` one cell per bin. The coordinates are for display: see docs/reference.md.
void setGridCoordinates(const HistogramOutput& result, const HistogramMetadata& metadata,
                        vtkRectilinearGrid* grid) {
  const Grouping& grouping = result.options.grouping;
  std::array<std::vector<double>, 3> coordinates{{{0}, {0}, {0}}};
  std::size_t count = 0;
  if (!grouping.isPooled()) {
    coordinates[count++] = grouping.computeEdges();
  }
  for (const ResolvedAxis& axis : result.histogram.axes) {
    coordinates[count++].assign(axis.edges.begin(), axis.edges.end());
  }
  const bool isWorldCoordinates = usesWorldCoordinates(result, metadata);
  for (std::size_t axis = 0; axis < count; ++axis) {
    const double length = axis == 0 && !grouping.isPooled() ? kGroupAxisLength : 1;
    coordinates[axis].front() = metadata.axes[axis].low;
    coordinates[axis].back() = metadata.axes[axis].high;
    for (double& edge : coordinates[axis]) {
      edge = isWorldCoordinates ? edge + result.selection.origin[axis]
                                : length * metadata.axes[axis].computeNormalizedPosition(edge);
    }
  }
  auto& [x, y, z] = coordinates;
  grid->SetDimensions(static_cast<int>(x.size()), static_cast<int>(y.size()),
                      static_cast<int>(z.size()));
  grid->SetXCoordinates(adoptArray("x", std::move(x)));
  grid->SetYCoordinates(adoptArray("y", std::move(y)));
  grid->SetZCoordinates(adoptArray("z", std::move(z)));
}

template <class Array>
void hideZeros(Array* values, vtkRectilinearGrid* grid) {
  if (!values) {
    return;
  }
  vtkNew<vtkUnsignedCharArray> ghosts;
  ghosts->SetName(vtkDataSetAttributes::GhostArrayName());
  allocateTuples(ghosts, values->GetNumberOfTuples());
  const auto* bins = values->GetPointer(0);
  unsigned char* ghostFlags = ghosts->GetPointer(0);
  using Value = typename Array::ValueType;
  constexpr std::pair kNoRange{std::numeric_limits<Value>::max(),
                               std::numeric_limits<Value>::lowest()};
  auto range = kNoRange;
  std::mutex rangeMutex;
  parallelFor(values->GetNumberOfTuples(), 1 << 16, [&](std::uint64_t begin, std::uint64_t end) {
    std::transform(bins + begin, bins + end, ghostFlags + begin,
                   [](Value value) { return value == 0 ? vtkDataSetAttributes::HIDDENCELL : 0; });
    auto [minimum, maximum] = kNoRange;
    for (const Value* bin = bins + begin; bin < bins + end; ++bin) {
      minimum = std::min(minimum, *bin == 0 ? kNoRange.first : *bin);
      maximum = std::max(maximum, *bin == 0 ? kNoRange.second : *bin);
    }
    const std::lock_guard lock(rangeMutex);
    range = {std::min(range.first, minimum), std::max(range.second, maximum)};
  });
  if (range == kNoRange) {
    range = {0, 1};
  }
  grid->GetFieldData()->AddArray(adoptArray(
      kNonzeroRange,
      std::vector{static_cast<double>(range.first), static_cast<double>(range.second)}, 2));
  grid->GetCellData()->AddArray(ghosts);
}

/// Adds table columns, "bin_values" first, as the cell arrays of a grid that has its coordinates.
void addCellArrays(std::vector<vtkSmartPointer<vtkAbstractArray>> columns, std::size_t groupCount,
                   vtkRectilinearGrid* grid) {
  // The table row of each cell. The group varies slowest in the table and fastest in the grid.
  IdList rows;
  if (const std::size_t rowCount = columns.front()->GetNumberOfTuples(); groupCount > 1) {
    rows = IdList::fromVector(
        tabulate(rowCount, [groupCount, binCount = rowCount / groupCount](std::size_t cell) {
          return static_cast<std::int64_t>(cell % groupCount * binCount + cell / groupCount);
        }));
  }
  vtkCellData* cells = grid->GetCellData();
  for (vtkSmartPointer<vtkAbstractArray>& column : columns) {
    column = groupCount > 1 ? rows.gatherTuples(column) : column;
  }
  setArrays(*cells, columns);
  cells->SetActiveScalars("bin_values");
  // A volume renders empty bins as transparent, and interpolating filters need their values.
  if (grid->GetDataDimension() == 2) {
    hideZeros(vtkDoubleArray::SafeDownCast(cells->GetScalars()), grid);
    hideZeros(vtkTypeInt64Array::SafeDownCast(cells->GetScalars()), grid);
  }
}

}  // namespace

std::vector<int> getGridCellCounts(const HistogramOutput& result) {
  std::vector<int> shape;
  if (!result.options.grouping.isPooled()) {
    shape.push_back(static_cast<int>(result.options.grouping.groups.size()));
  }
  for (const ResolvedAxis& axis : result.histogram.axes) {
    shape.push_back(static_cast<int>(axis.binCount()));
  }
  return shape;
}

void writeOutputs(HistogramOutput result, vtkTable* table, vtkRectilinearGrid* grid) {
  std::vector<std::string> titles(result.selection.axes.size());
  std::ranges::transform(result.selection.axes, titles.begin(), getAxisTitle);
  const HistogramMetadata metadata = makeHistogramMetadata(
      result.histogram, result.options, std::move(titles), getWeightTitle(result.selection));
  if (grid) {
    setGridCoordinates(result, metadata, grid);
  }
  std::vector<NamedArray> extraFields{
      {"device", std::vector{result.execution.device}},
      {"renderer", std::vector{result.execution.renderer}},
      {"method", std::vector{result.execution.method}},
      {"uploaded_bytes",
       PooledVector<std::int64_t>{static_cast<std::int64_t>(result.execution.uploadedBytes)}}};
  if (result.options.grouping.isPooled()) {
    std::ranges::move(encodeBinningMetadata(result.selection, result.histogram.axes,
                                            result.options.clampOutliers),
                      std::back_inserter(extraFields));
  }
  HistogramTable arrays = makeHistogramTable(std::move(result.histogram), result.options, metadata);
  std::ranges::move(extraFields, std::back_inserter(arrays.fieldData));

  std::vector<vtkSmartPointer<vtkAbstractArray>> columns;
  std::vector<vtkSmartPointer<vtkAbstractArray>> cellArrays;
  for (std::size_t index = 0; index < arrays.columns.size(); ++index) {
    const vtkSmartPointer<vtkAbstractArray> column = adoptNamedArray(arrays.columns[index]);
    columns.push_back(column);
    if (std::ranges::binary_search(arrays.cellColumnIndices, index)) {
      cellArrays.push_back(column);
    }
  }
  setArrays(*table->GetRowData(), columns);
  for (NamedArray& array : arrays.fieldData) {
    table->GetFieldData()->AddArray(adoptNamedArray(array));
  }
  if (grid) {
    addCellArrays(cellArrays, result.options.grouping.groups.size(), grid);
    grid->GetFieldData()->PassData(table->GetFieldData());
  }
}

}  // namespace gpuhist
