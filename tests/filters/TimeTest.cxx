#include <vtkCallbackCommand.h>
#include <vtkImageAlgorithm.h>
#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkObjectFactory.h>
#include <vtkStreamingDemandDrivenPipeline.h>

#include <array>
#include <utility>

#include "Fixture.h"
#include "vtkGPUHistogram.h"
#include "vtkGPUHistogramOverTime.h"

namespace gpuhist::test {
namespace {

using testing::ElementsAre;
using Pipeline = vtkStreamingDemandDrivenPipeline;

/// At time t in {0, 1, 2}, produces a row of t + 2 points with the value t.
class GrowingRowSource : public vtkImageAlgorithm {
public:
  static GrowingRowSource* New();
  vtkTypeMacro(GrowingRowSource, vtkImageAlgorithm);

  vtkTypeBool ProcessRequest(vtkInformation* request, vtkInformationVector** /*inputs*/,
                             vtkInformationVector* outputs) override {
    vtkInformation* output = outputs->GetInformationObject(0);
    const int time = static_cast<int>(output->Get(Pipeline::UPDATE_TIME_STEP()));
    if (request->Has(Pipeline::REQUEST_INFORMATION())) {
      output->Set(Pipeline::TIME_STEPS(), std::array{0.0, 1.0, 2.0}.data(), 3);
      output->Set(Pipeline::TIME_RANGE(), std::array{0.0, 2.0}.data(), 2);
      output->Set(Pipeline::TIME_DEPENDENT_INFORMATION(), 1);
    }
    if (request->Has(Pipeline::REQUEST_INFORMATION()) ||
        request->Has(Pipeline::REQUEST_TIME_DEPENDENT_INFORMATION())) {
      output->Set(Pipeline::WHOLE_EXTENT(), std::array{0, time + 1, 0, 0, 0, 0}.data(), 6);
    }
    if (request->Has(Pipeline::REQUEST_DATA())) {
      readTimes.push_back(time);
      const int size = output->Get(Pipeline::UPDATE_EXTENT())[1] + 1;
      vtkImageData::GetData(output)->ShallowCopy(makeRowImage(std::vector<float>(size, time)));
      vtkImageData::GetData(output)->GetInformation()->Set(vtkDataObject::DATA_TIME_STEP(), time);
      return time != failureTime;
    }
    return 1;
  }

  std::vector<int> readTimes;
  int failureTime = -1;

private:
  GrowingRowSource() { SetNumberOfInputPorts(0); }
};
vtkStandardNewMacro(GrowingRowSource);

class TimeTest : public DeviceParameterizedTest {
protected:
  template <class Filter>
  vtkSmartPointer<Filter> makeConnectedFilter() {
    auto filter = makeFilter<Filter>(nullptr);
    filter->SetInputConnection(row_->GetOutputPort());
    filter->SetBinning(Filter::BINNING_EDGES);
    filter->SetBinEdges({0, 1, 2, 3});
    return filter;
  }
  static std::vector<double> computeBinValues(vtkGPUBinningFilter* filter, double time) {
    filter->UpdateTimeStep(time);
    return getArrayValues(filter->GetTable()->GetRowData(), "bin_values");
  }

  vtkNew<GrowingRowSource> row_;
};

TEST_P(TimeTest, OneScanIsReusedForEveryRequestedTime) {
  const auto filter = makeConnectedFilter<vtkGPUHistogramOverTime>();
  for (const double time : {1, 0, 2}) {
    EXPECT_THAT(computeBinValues(filter, time), ElementsAre(2, 0, 0, 0, 3, 0, 0, 0, 4));
  }
  EXPECT_THAT(row_->readTimes, ElementsAre(1, 0, 1, 2, 1));
}

TEST_P(TimeTest, AFailedTimeStepProducesNoPartialTable) {
  const auto filter = makeConnectedFilter<vtkGPUHistogram>();
  filter->SetAllTimeSteps(true);
  vtkNew<ErrorObserver> sourceErrors;
  sourceErrors->observe(row_->GetExecutive());
  row_->failureTime = 2;
  EXPECT_THAT(computeBinValues(filter, 0), ElementsAre());
  EXPECT_THAT(std::exchange(errors_->messages, {}), ElementsAre(testing::HasSubstr("step 2")));
  row_->failureTime = -1;
  row_->Modified();
  EXPECT_THAT(computeBinValues(filter, 0), ElementsAre(2, 3, 4));
}

TEST_P(TimeTest, AnUpdateRestartsAfterCancellation) {
  const auto filter = makeConnectedFilter<vtkGPUHistogram>();
  filter->SetAllTimeSteps(true);
  vtkNew<vtkCallbackCommand> cancel;
  cancel->SetCallback([](vtkObject* caller, unsigned long, void*, void* fraction) {
    if (const double progress = *static_cast<double*>(fraction); progress > 0 && progress < 1) {
      vtkAlgorithm::SafeDownCast(caller)->SetAbortExecute(1);
    }
  });
  filter->AddObserver(vtkCommand::ProgressEvent, cancel);
  EXPECT_THAT(computeBinValues(filter, 0), ElementsAre());
  EXPECT_THAT(row_->readTimes, testing::Not(testing::Contains(2)));
  filter->RemoveObserver(cancel);
  EXPECT_THAT(computeBinValues(filter, 0), ElementsAre(2, 3, 4));
}

INSTANTIATE_TEST_SUITE_P(Devices, TimeTest, getDeviceParameters());

}  // namespace
}  // namespace gpuhist::test
