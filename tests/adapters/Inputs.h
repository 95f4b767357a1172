#pragma once

#include <vtkDoubleArray.h>
#include <vtkImageData.h>
#include <vtkPointData.h>
#include <vtkSmartPointer.h>

#include <string>
#include <vector>

#include "adapters/pipeline/ColumnBuilder.h"
#include "core/column/ColumnId.h"

namespace gpuhist {

inline vtkSmartPointer<vtkDoubleArray> makeDoubleArray(const char* name,
                                                       const std::vector<double>& values) {
  auto array = vtkSmartPointer<vtkDoubleArray>::New();
  array->SetName(name);
  for (const double value : values) {
    array->InsertNextValue(value);
  }
  return array;
}

/// A row of points, with `values` as the array "v" and ones as the array "w".
inline vtkSmartPointer<vtkImageData> makePointRow(const std::vector<double>& values) {
  auto image = vtkSmartPointer<vtkImageData>::New();
  image->SetDimensions(static_cast<int>(values.size()), 1, 1);
  image->GetPointData()->AddArray(makeDoubleArray("v", values));
  image->GetPointData()->AddArray(makeDoubleArray("w", std::vector<double>(values.size(), 1)));
  return image;
}

inline ObjectCache& getObjectCache() {
  static ObjectCache cache;
  return cache;
}

inline InputSelection makeSelection(const std::string& name,
                                    int association = vtkDataObject::POINT) {
  InputSelection selection;
  selection.axes.push_back({"", AxisSource::Array, {association, name}, 0});
  return selection;
}

inline TupleColumns buildTupleColumns(vtkDataObject* input, const InputSelection& selection) {
  return buildInputColumns(getObjectCache(), input, selection, nullptr).batches.at(0).tuples;
}

inline ColumnPtr buildAxisColumn(vtkDataObject* input,
                                 const InputSelection& selection = makeSelection("v")) {
  return buildTupleColumns(input, selection).axes.at(0);
}

inline std::vector<double> readValues(const ColumnPtr& column) {
  std::vector<double> values(column->size());
  column->copyAsDoubles(0, values.size(), values.data());
  return values;
}

}  // namespace gpuhist
