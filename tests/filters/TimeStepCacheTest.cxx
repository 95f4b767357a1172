// Which time steps a filter over all time steps reloads, and that its output is never stale.

#include <vtkCallbackCommand.h>
#include <vtkPassArrays.h>

#include <algorithm>
#include <array>
#include <random>
#include <utility>

#include "Fixture.h"
#include "TimeSeriesSource.h"
#include "vtkGPUHistogram.h"

namespace gpuhist::test {
namespace {

using testing::ElementsAre;

class TimeStepCacheTest : public DeviceParameterizedTest {
protected:
  TimeStepCacheTest() : filter_(makeFilter<vtkGPUHistogram>(nullptr)) {
    series_->makeBlock = [this](int time) {
      const std::vector<float> values = generateValues(time);
      auto row = makeRowImage(values);
      addArray(row->GetPointData(), "twos", std::vector<float>(values.size(), 2));
      return row;
    };
    filter_->SetInputConnection(series_->GetOutputPort());
    filter_->SetAllTimeSteps(true);
    filter_->SetCacheTimeSteps(true);
    filter_->SetDeviceMemoryLimit(1);
    filter_->UpdateTimeStep(0);
  }

  std::vector<float> generateValues(int time) const {
    std::vector<float> values(rowCount_);
    for (int i = 0; i < rowCount_; ++i) {
      values[i] = static_cast<float>(i * 37 % 101) + offsetPerStep_ * static_cast<float>(time);
    }
    return values;
  }

  /// Changes BinCount, checks the output table, and returns the number of time steps read.
  int updateBinCount() {
    series_->readCount = 0;
    filter_->SetBinCount(filter_->GetBinCount() % 7 + 2);
    filter_->UpdateTimeStep(time_);
    std::vector<double> all;
    for (int time = 0; time < series_->stepCount; ++time) {
      const std::vector<float> values = generateValues(time);
      all.insert(all.end(), values.begin(), values.end());
    }
    std::sort(all.begin(), all.end());
    expectHistogramMatches(all);
    return series_->readCount;
  }

  void expectHistogramMatches(const std::vector<double>& sorted) {
    vtkTable* table = filter_->GetTable();
    const std::vector<double> edges = getArrayValues(table->GetFieldData(), "bin_edges");
    ASSERT_GE(edges.size(), 2);
    if (!filter_->GetUseCustomBinRanges()) {
      EXPECT_EQ(std::pair(edges.front(), edges.back()), std::pair(sorted.front(), sorted.back()));
    }
    std::vector<double> sums;
    for (std::size_t bin = 0; bin + 1 < edges.size(); ++bin) {
      const auto end = bin + 2 == edges.size()
                           ? std::upper_bound(sorted.begin(), sorted.end(), edges.back())
                           : std::lower_bound(sorted.begin(), sorted.end(), edges[bin + 1]);
      sums.push_back(weight_ *
                     static_cast<double>(end - std::lower_bound(sorted.begin(), end, edges[bin])));
    }
    EXPECT_EQ(getArrayValues(table->GetRowData(), "bin_values"), sums);
    if (!filter_->GetPercentiles().empty()) {
      EXPECT_THAT(getArrayValues(table->GetFieldData(), "percentiles"),
                  ElementsAre((sorted[(sorted.size() - 1) / 2] + sorted[sorted.size() / 2]) / 2));
    }
  }

  void setWeighted(bool isOn) {
    weight_ = isOn ? 2 : 1;
    filter_->SetInputArrayToProcess(vtkGPUHistogram::WEIGHT_ARRAY, 0, 0, kPoints,
                                    isOn ? "twos" : "");
  }
  bool isOnGpu() const { return GetParam() == vtkGPUFilter::DEVICE_OPENGL; }

  int rowCount_ = 1000;
  float offsetPerStep_ = 1;
  double weight_ = 1;
  double time_ = 0;
  vtkNew<TimeSeriesSource> series_;
  vtkSmartPointer<vtkGPUHistogram> filter_;
};

TEST_P(TimeStepCacheTest, ABinCountChangeReadsOnlyNonResidentStepsOnce) {
  for (int i = 0; i < 3; ++i) {
    EXPECT_EQ(updateBinCount(), isOnGpu() ? 0 : 3);
    EXPECT_THAT(getArrayValues(filter_->GetTable()->GetFieldData(), "uploaded_bytes"),
                ElementsAre(0));
  }
}

TEST_P(TimeStepCacheTest, ReloadsStepsThatExceedTheMemoryLimit) {
  rowCount_ = 1 << 16;  // A quarter of the limit: three steps are resident, the rest stream.
  series_->stepCount = 6;
  series_->Modified();
  updateBinCount();
  EXPECT_EQ(updateBinCount(), isOnGpu() ? 3 : 6);
  EXPECT_EQ(updateBinCount(), isOnGpu() ? 3 : 6);
}

TEST_P(TimeStepCacheTest, ReloadsInEveryUpdateWithoutCacheTimeSteps) {
  filter_->CacheTimeStepsOff();
  for (int update = 0; update < 2; ++update) {
    offsetPerStep_ *= 3;
    EXPECT_EQ(updateBinCount(), isOnGpu() ? 3 : 6);
  }
}

TEST_P(TimeStepCacheTest, ReloadsAfterTheSourceOrTheFilterIsModified) {
  for (vtkObject* modified : std::vector<vtkObject*>{series_, filter_}) {
    offsetPerStep_ *= 3;  // Does not change the current time step.
    modified->Modified();
    updateBinCount();
  }
}

TEST_P(TimeStepCacheTest, ReloadsAfterAModificationDuringAnUpdate) {
  vtkNew<vtkCallbackCommand> change;
  change->SetClientData(series_);
  change->SetCallback([](vtkObject*, unsigned long, void* series, void* fraction) {
    if (const double progress = *static_cast<double*>(fraction); progress > 0.5 && progress < 1) {
      static_cast<TimeSeriesSource*>(series)->Modified();
    }
  });
  filter_->AddObserver(vtkCommand::ProgressEvent, change);
  filter_->Modified();
  updateBinCount();
  filter_->RemoveObserver(change);
  offsetPerStep_ = 5;
  updateBinCount();
}

TEST_P(TimeStepCacheTest, ReloadsAfterAnUpstreamArrayIsModified) {
  vtkNew<vtkPassArrays> intermediate;
  intermediate->SetInputConnection(series_->GetOutputPort());
  filter_->SetInputConnection(intermediate->GetOutputPort());
  filter_->SetInputArrayToProcess(0, 0, 0, kPoints, "v");
  updateBinCount();
  offsetPerStep_ = 5;
  auto* blocks = vtkMultiBlockDataSet::SafeDownCast(series_->GetOutputDataObject(0));
  blocks->GetBlock(0)->GetAttributes(vtkDataObject::POINT)->GetArray("v")->Modified();
  updateBinCount();
}

TEST_P(TimeStepCacheTest, IsCorrectAfterARandomSequenceOfChanges) {
  std::mt19937 random(7);
  const auto generateBool = [&] { return random() % 2 == 0; };
  const std::vector<std::function<void()>> changes{
      [] {},
      [&] { setWeighted(generateBool()); },
      [&] { time_ = generateBool() ? 0 : 1; },
      [&] { filter_->SetUseCustomBinRanges(generateBool()); },
      [&] {
        filter_->ClearPercentiles();
        if (generateBool()) {
          filter_->AddPercentile(50);
        }
      },
      [&] { filter_->SetCalculateAverages(generateBool()); },
      [&] { filter_->SetCacheTimeSteps(generateBool()); },
      [&] { filter_->SetDeviceMemoryLimit(static_cast<int>(random() % 3)); },
      [&] { filter_->SetDevice(generateBool() ? GetParam() : vtkGPUFilter::DEVICE_CPU); },
      [&] {
        filter_->SetBinning(std::array{vtkGPUHistogram::BINNING_COUNT,
                                       vtkGPUHistogram::BINNING_EQUAL_POPULATION,
                                       vtkGPUHistogram::BINNING_SCOTT}[random() % 3]);
      },
      [&] {
        series_->stepCount = generateBool() ? 3 : 35;
        rowCount_ = generateBool() ? 50 : 9000;
        offsetPerStep_ += 0.25F;
        series_->Modified();
      }};
  for (int iteration = 0; iteration < 60 && !HasFailure(); ++iteration) {
    SCOPED_TRACE(iteration);
    changes[random() % changes.size()]();
    updateBinCount();
  }
}

INSTANTIATE_TEST_SUITE_P(Devices, TimeStepCacheTest, getDeviceParameters());

}  // namespace
}  // namespace gpuhist::test
