#include "adapters/selection/ArrayConversion.h"

#include <vtkCellDataToPointData.h>
#include <vtkDataArray.h>
#include <vtkDataSet.h>
#include <vtkDataSetAttributes.h>
#include <vtkFloatArray.h>
#include <vtkIdList.h>
#include <vtkNew.h>
#include <vtkPointDataToCellData.h>
#include <vtkUnsignedCharArray.h>

#include <array>
#include <format>
#include <new>
#include <string_view>

#include "adapters/array/ArrayColumns.h"
#include "adapters/geometry/CellReader.h"
#include "adapters/geometry/Geometry.h"
#include "adapters/selection/Ghosts.h"
#include "adapters/selection/SelectionResolver.h"
#include "core/base/Errors.h"

namespace gpuhist {
namespace {

constexpr int kPoints = vtkDataObject::POINT;
constexpr int kCells = vtkDataObject::CELL;

/// The name that ParaView shows for a component that has no name of its own.
std::string getDefaultComponentName(int component, int componentCount) {
  constexpr std::array kVectorNames{"X", "Y", "Z"};
  constexpr std::array kSymmetricTensorNames{"XX", "YY", "ZZ", "XY", "YZ", "XZ"};
  if (componentCount <= std::ssize(kVectorNames)) {
    return kVectorNames.at(component);
  }
  return componentCount == std::ssize(kSymmetricTensorNames) ? kSymmetricTensorNames.at(component)
                                                             : std::to_string(component);
}

std::optional<int> findComponent(vtkDataArray& array, std::string_view suffix) {
  const int componentCount = array.GetNumberOfComponents();
  for (int component = 0; component < componentCount; ++component) {
    const char* name = array.GetComponentName(component);
    if (name != nullptr
            ? suffix == name
            : componentCount > 1 && suffix == getDefaultComponentName(component, componentCount)) {
      return component;
    }
  }
  return componentCount > 1 && suffix == "Magnitude" ? std::optional(ArrayConversion::kMagnitude)
                                                     : std::nullopt;
}

/// Tries `name` as an array, then each underscore as the separator of an array and a component.
std::optional<ArrayConversion> findSource(const Leaf& leaf, int association,
                                          const std::string& name, InputCache& inputCache) {
  const auto findArray = [&](std::size_t length) {
    return vtkDataArray::FastDownCast(
        inputCache.getArray(leaf, association, name.substr(0, length)));
  };
  if (vtkDataArray* array = findArray(name.size())) {
    return ArrayConversion{array, association, std::nullopt};
  }
  for (std::size_t end = name.rfind('_'); end != std::string::npos && end > 0;
       end = name.rfind('_', end - 1)) {
    vtkDataArray* array = findArray(end);
    if (const auto component =
            array != nullptr ? findComponent(*array, name.substr(end + 1)) : std::nullopt) {
      return ArrayConversion{array, association, component};
    }
  }
  return std::nullopt;
}

/// VTK's filters read the points of every cell without checking their ids.
void validateCells(vtkDataSet& data) {
  const CellReader mesh(data);
  mesh.forEachCellRange(mesh->GetNumberOfCells(), [&](std::uint64_t cell, std::uint64_t end) {
    vtkNew<vtkIdList> pointIds;
    for (; cell < end; ++cell) {
      mesh.readCell(static_cast<vtkIdType>(cell), *pointIds);
    }
  });
}

/// Averages from points to cells, or from cells to points.
vtkSmartPointer<vtkDataArray> interpolateArray(const Leaf& leaf, vtkDataArray& source,
                                               int sourceAssociation, InputCache& inputCache) {
  auto& data = *vtkDataSet::SafeDownCast(leaf.data);
  const ArraySelection sourceArray{sourceAssociation, source.GetName()};
  requireTupleCount("Input array", sourceArray, source.GetNumberOfTuples(),
                    getElementCount(data, sourceAssociation));
  getGeometry(inputCache, leaf);  // Observes the points and cells, on which the result depends.
  if (!getValidatedExtent(leaf)) {
    validateCells(data);
  }

  const auto mesh = vtk::TakeSmartPointer(data.NewInstance());
  mesh->CopyStructure(&data);
  for (const int association : {kPoints, kCells}) {
    if (findGhostColumn(leaf, association, getElementCount(data, association), inputCache)) {
      mesh->GetAttributes(association)->AddArray(data.GetGhostArray(association));
    }
  }
  vtkSmartPointer<vtkDataArray> values = &source;
  // The average of flags is a fraction, which some versions of VTK would round.
  if (source.GetDataType() == VTK_BIT || source.GetName() == kValidPointMaskName) {
    values = vtkSmartPointer<vtkFloatArray>::New();
    values->DeepCopy(&source);
    values->SetName(source.GetName());
  }
  mesh->GetAttributes(sourceAssociation)->AddArray(values);

  vtkSmartPointer<vtkDataSetAlgorithm> filter;
  if (sourceAssociation == kPoints) {
    filter = vtkSmartPointer<vtkPointDataToCellData>::New();
  } else {
    filter = vtkSmartPointer<vtkCellDataToPointData>::New();
  }
  filter->SetInputData(mesh);
  filter->Update();
  const int association = sourceAssociation == kPoints ? kCells : kPoints;
  vtkDataArray* result =
      filter->GetOutput()->GetAttributes(association)->GetArray(source.GetName());
  if (result == nullptr) {
    throw InvalidArgumentError(std::format("{} cannot be converted to {}.",
                                           formatArrayProperty("Input array", sourceArray),
                                           getAssociationName(association)));
  }
  return result;
}

vtkSmartPointer<vtkDataArray> extractComponent(vtkDataArray& source, int component) {
  constexpr std::uint64_t kGrain = 1 << 16;
  const bool isMagnitude = component == ArrayConversion::kMagnitude;
  const ColumnPtr column = isMagnitude ? makeMagnitudeColumn(makeComponentColumns(source))
                                       : makeComponentColumn(source, component);
  const int sourceType = source.GetDataType() == VTK_BIT ? VTK_UNSIGNED_CHAR : source.GetDataType();
  auto result =
      vtk::TakeSmartPointer(vtkDataArray::CreateDataArray(isMagnitude ? VTK_DOUBLE : sourceType));
  result->SetNumberOfTuples(source.GetNumberOfTuples());
  if (result->GetNumberOfTuples() != source.GetNumberOfTuples()) {
    throw std::bad_alloc();
  }
  auto* bytes = static_cast<std::byte*>(result->GetVoidPointer(0));
  parallelFor(column->size(), kGrain, [&](std::uint64_t begin, std::uint64_t end) {
    column->copy(begin, end - begin, bytes + begin * getValueSize(column->type()));
  });
  return result;
}

}  // namespace

std::optional<ArrayConversion> findConversion(const Leaf& leaf,
                                              const ArraySelection& arraySelection,
                                              InputCache& inputCache) {
  if (arraySelection.name.empty()) {
    return std::nullopt;
  }
  if (auto conversion =
          findSource(leaf, arraySelection.association, arraySelection.name, inputCache)) {
    return conversion;
  }
  if (leaf.kind != Leaf::Kind::DataSet ||
      (arraySelection.association != kPoints && arraySelection.association != kCells) ||
      getElementCount(*leaf.data, kCells) == 0) {
    return std::nullopt;
  }
  return findSource(leaf, arraySelection.association == kPoints ? kCells : kPoints,
                    arraySelection.name, inputCache);
}

vtkSmartPointer<vtkDataArray> convertArray(const Leaf& leaf, const ArrayConversion& conversion,
                                           int association, InputCache& inputCache) {
  vtkSmartPointer<vtkDataArray> array = conversion.source;
  inputCache.observeArray(*array);
  if (conversion.sourceAssociation != association) {
    array = inputCache.getOrConvertArray(leaf, *array, std::nullopt, [&] {
      return interpolateArray(leaf, *array, conversion.sourceAssociation, inputCache);
    });
  }
  if (const std::optional<int> component = conversion.component) {
    array = inputCache.getOrConvertArray(leaf, *array, component,
                                         [&] { return extractComponent(*array, *component); });
  }
  return array;
}

}  // namespace gpuhist
