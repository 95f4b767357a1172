#pragma once

#include <vtkDataObjectAlgorithm.h>
#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkMultiBlockDataSet.h>
#include <vtkSmartPointer.h>
#include <vtkStreamingDemandDrivenPipeline.h>

#include <algorithm>
#include <functional>
#include <limits>
#include <numeric>
#include <vector>

namespace gpuhist::test {

/// A source with the times 0, 1, 2 and so on. Its only block is produced by `makeBlock`.
class TimeSeriesSource : public vtkDataObjectAlgorithm {
public:
  vtkTypeMacro(TimeSeriesSource, vtkDataObjectAlgorithm);
  static TimeSeriesSource* New() {
    auto* series = new TimeSeriesSource;
    series->InitializeObjectBase();
    return series;
  }

  int stepCount = 3;
  std::function<vtkSmartPointer<vtkDataObject>(int)> makeBlock;
  int readCount = 0;
  /// Requests for later times are clamped to this time.
  double lastProducedTime = std::numeric_limits<double>::infinity();

private:
  using Pipeline = vtkStreamingDemandDrivenPipeline;

  TimeSeriesSource() { SetNumberOfInputPorts(0); }

  int FillOutputPortInformation(int /*port*/, vtkInformation* info) override {
    info->Set(vtkDataObject::DATA_TYPE_NAME(), "vtkMultiBlockDataSet");
    return 1;
  }

  int RequestInformation(vtkInformation* /*request*/, vtkInformationVector** /*inputs*/,
                         vtkInformationVector* outputs) override {
    std::vector<double> times(stepCount);
    std::iota(times.begin(), times.end(), 0);
    vtkInformation* output = outputs->GetInformationObject(0);
    output->Set(Pipeline::TIME_STEPS(), times.data(), stepCount);
    output->Set(Pipeline::TIME_RANGE(), std::vector{0.0, times.back()}.data(), 2);
    return 1;
  }

  int RequestData(vtkInformation* /*request*/, vtkInformationVector** /*inputs*/,
                  vtkInformationVector* outputs) override {
    const double time = std::min(
        outputs->GetInformationObject(0)->Get(Pipeline::UPDATE_TIME_STEP()), lastProducedTime);
    auto* blocks = vtkMultiBlockDataSet::GetData(outputs);
    blocks->SetBlock(0, makeBlock(static_cast<int>(time)));
    blocks->GetInformation()->Set(vtkDataObject::DATA_TIME_STEP(), time);
    ++readCount;
    return 1;
  }
};

}  // namespace gpuhist::test
