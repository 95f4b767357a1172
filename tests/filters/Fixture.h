#pragma once

#include <gmock/gmock.h>
#include <vtkCommand.h>
#include <vtkDataArray.h>
#include <vtkFieldData.h>
#include <vtkFloatArray.h>
#include <vtkImageData.h>
#include <vtkNew.h>
#include <vtkPointData.h>
#include <vtkTable.h>

#include <string>
#include <vector>

#include "vtkGPUFilter.h"

namespace gpuhist::test {

constexpr int kPoints = vtkDataObject::FIELD_ASSOCIATION_POINTS;

inline void addArray(vtkFieldData* data, const char* name, const std::vector<float>& values) {
  vtkNew<vtkFloatArray> array;
  array->SetName(name);
  for (const float value : values) {
    array->InsertNextValue(value);
  }
  data->AddArray(array);
}

/// Creates a one-dimensional image with the active point scalars "v".
inline vtkSmartPointer<vtkImageData> makeRowImage(const std::vector<float>& values) {
  auto row = vtkSmartPointer<vtkImageData>::New();
  row->SetDimensions(static_cast<int>(values.size()), 1, 1);
  addArray(row->GetPointData(), "v", values);
  row->GetPointData()->SetActiveScalars("v");
  return row;
}

inline std::vector<double> getArrayValues(vtkFieldData* data, const char* name) {
  vtkDataArray* array = data->GetArray(name);
  std::vector<double> numbers(array ? array->GetNumberOfTuples() : 0);
  for (std::size_t index = 0; index < numbers.size(); ++index) {
    numbers[index] = array->GetComponent(static_cast<vtkIdType>(index), 0);
  }
  return numbers;
}

/// Collects a filter's errors instead of printing them, and discards its warnings.
class ErrorObserver : public vtkCommand {
public:
  static ErrorObserver* New() { return new ErrorObserver; }

  void observe(vtkObject* filter) {
    filter->AddObserver(ErrorEvent, this);
    filter->AddObserver(WarningEvent, this);
  }
  void Execute(vtkObject* /*caller*/, unsigned long event, void* text) override {
    if (event == ErrorEvent) {
      messages.emplace_back(static_cast<const char*>(text));
    }
  }

  std::vector<std::string> messages;
};

/// Fixture parameterized by the Device property.
class DeviceParameterizedTest : public testing::TestWithParam<int> {
protected:
  template <class Filter>
  vtkSmartPointer<Filter> makeFilter(vtkDataObject* input) {
    auto filter = vtkSmartPointer<Filter>::New();
    filter->SetDevice(GetParam());
    filter->SetInputDataObject(input);
    errors_->observe(filter);
    return filter;
  }
  void TearDown() override { EXPECT_THAT(errors_->messages, testing::IsEmpty()); }

  vtkNew<ErrorObserver> errors_;
};

inline auto getDeviceParameters() {
  return testing::Values(vtkGPUFilter::DEVICE_OPENGL, vtkGPUFilter::DEVICE_CPU);
}

}  // namespace gpuhist::test
