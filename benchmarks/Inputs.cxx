#include "Inputs.h"

#include <vtkAOSDataArrayTemplate.h>
#include <vtkCompositeDataSet.h>
#include <vtkFloatArray.h>
#include <vtkImageAlgorithm.h>
#include <vtkImageData.h>
#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkMultiBlockDataSet.h>
#include <vtkPointData.h>
#include <vtkSOADataArrayTemplate.h>
#include <vtkStreamingDemandDrivenPipeline.h>
#include <vtkUnsignedCharArray.h>

#include <cmath>
#include <functional>
#include <map>
#include <numeric>

#include "Distributions.h"
#include "core/base/ParallelFor.h"

namespace gpuhist::bench {
namespace {

using Array = vtkSmartPointer<vtkDataArray>;

float* getSamplePointer(const std::string& name, int stream) {
  return const_cast<float*>(getSamples(name, stream).data());
}

Array makeArrayView(float* values, std::int64_t count) {
  auto array = vtkSmartPointer<vtkFloatArray>::New();
  array->SetArray(values, count, 1);
  return array;
}

/// Applies `convert` to the values of the uniform distribution, repeated cyclically.
template <class Concrete, class Convert>
Array makeConvertedArray(std::int64_t count, int components, const Convert& convert) {
  auto array = vtkSmartPointer<Concrete>::New();
  array->SetNumberOfComponents(components);
  array->SetNumberOfTuples(count);
  const std::vector<float>& uniform = getSamples("uniform");
  parallelFor(count * components, 1U << 16, [&](std::uint64_t i, std::uint64_t end) {
    for (; i < end; ++i) {
      array->SetValue(static_cast<vtkIdType>(i), convert(uniform[i & (uniform.size() - 1)]));
    }
  });
  return array;
}

template <class T>
Array makeScaledArray(double factor) {
  return makeConvertedArray<vtkAOSDataArrayTemplate<T>>(
      getValueCount(), 1, [=](float value) { return static_cast<T>(value * factor); });
}

Array makeSoaArray() {
  auto array = vtkSmartPointer<vtkSOADataArrayTemplate<float>>::New();
  array->SetNumberOfComponents(3);
  for (int component = 0; component < 3; ++component) {
    array->SetArray(component, getSamplePointer("uniform", component), getValueCount(), true, true);
  }
  return array;
}

void addArray(vtkImageData* image, const char* name, const Array& array) {
  array->SetName(name);
  image->GetPointData()->AddArray(array);
}

vtkSmartPointer<vtkImageData> makeImage(const Array& x) {
  const std::int64_t count = x->GetNumberOfTuples();
  const std::int64_t width = std::gcd(count, 512);
  const std::int64_t height = std::gcd(count / width, 512);
  auto image = vtkSmartPointer<vtkImageData>::New();
  image->SetDimensions(static_cast<int>(width), static_cast<int>(height),
                       static_cast<int>(count / width / height));
  addArray(image, "x", x);
  return image;
}

class StepSource : public vtkImageAlgorithm {
public:
  explicit StepSource(int count) : times_(count) {
    InitializeObjectBase();
    SetNumberOfInputPorts(0);
    std::iota(times_.begin(), times_.end(), 0.0);
  }

protected:
  int RequestInformation(vtkInformation*, vtkInformationVector**,
                         vtkInformationVector* outputs) override {
    using Pipeline = vtkStreamingDemandDrivenPipeline;
    vtkInformation* info = outputs->GetInformationObject(0);
    const double range[2] = {times_.front(), times_.back()};
    info->Set(Pipeline::TIME_STEPS(), times_.data(), static_cast<int>(times_.size()));
    info->Set(Pipeline::TIME_RANGE(), range, 2);
    info->Set(Pipeline::WHOLE_EXTENT(), makeStepImage()->GetExtent(), 6);
    return 1;
  }

  int RequestData(vtkInformation*, vtkInformationVector**, vtkInformationVector* outputs) override {
    vtkImageData::GetData(outputs)->ShallowCopy(makeStepImage());
    return 1;
  }

private:
  static vtkSmartPointer<vtkImageData> makeStepImage() {
    return makeImage(makeArrayView(getSamplePointer("uniform", 0), getValueCount()));
  }

  std::vector<double> times_;
};

}  // namespace

Input makeDistributionImage(const std::string& name, bool withDoubles) {
  const auto image = makeImage(makeArrayView(getSamplePointer(name, 0), getValueCount()));
  addArray(image, "y", makeArrayView(getSamplePointer(name, 1), getValueCount()));
  addArray(image, "w", makeArrayView(getSamplePointer("uniform", 2), getValueCount()));
  if (withDoubles) {
    addArray(image, "d", makeScaledArray<double>(M_PI));
  }
  return image;
}

Input makeImageWithSize(std::int64_t count) {
  return makeImage(makeConvertedArray<vtkFloatArray>(count, 1, [](float value) { return value; }));
}

Input makeImageWithArrayType(const std::string& kind) {
  const auto identity = [](float value) { return value; };
  if (kind == "ghosts") {
    const auto image = makeImage(makeArrayView(getSamplePointer("uniform", 1), getValueCount()));
    addArray(image, vtkDataSetAttributes::GhostArrayName(),
             makeConvertedArray<vtkUnsignedCharArray>(getValueCount(), 1,
                                                      [](float value) { return value < 0.1; }));
    return image;
  }
  const std::map<std::string, std::function<Array()>> kinds{
      {"uint8", [] { return makeScaledArray<std::uint8_t>(256); }},
      {"int16", [] { return makeScaledArray<std::int16_t>(30000); }},
      {"int64", [] { return makeScaledArray<long long>(1e17); }},
      {"double", [] { return makeScaledArray<double>(M_PI); }},
      {"vector", [&] { return makeConvertedArray<vtkFloatArray>(getValueCount(), 3, identity); }},
      {"soa", makeSoaArray},
      {"nan", [] {
         return makeConvertedArray<vtkFloatArray>(
             getValueCount(), 1, [](float value) { return value < 0.33 ? NAN : value; });
       }}};
  return makeImage(kinds.at(kind)());
}

Input makeBlocks(int count) {
  constexpr std::int64_t kPoints = 32 * 32 * 32;
  auto all = vtkSmartPointer<vtkMultiBlockDataSet>::New();
  for (int block = 0; block < count; ++block) {
    all->SetBlock(
        block, makeImage(makeArrayView(
                   getSamplePointer("uniform", 0) + block * kPoints % getValueCount(), kPoints)));
  }
  return all;
}

vtkSmartPointer<vtkAlgorithm> makeTimeStepSource(int count) {
  return vtk::TakeSmartPointer<vtkAlgorithm>(new StepSource(count));
}

void markModified(vtkDataObject* input) {
  for (vtkDataSet* leaf : vtkCompositeDataSet::GetDataSets(input)) {
    for (int i = 0; i < leaf->GetPointData()->GetNumberOfArrays(); ++i) {
      leaf->GetPointData()->GetArray(i)->Modified();
    }
  }
  input->Modified();
}

}  // namespace gpuhist::bench
