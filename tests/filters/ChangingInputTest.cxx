// Filters over all time steps, downstream of a nondeterministic source.

#include <algorithm>
#include <array>

#include "Fixture.h"
#include "TimeSeriesSource.h"
#include "adapters/RankControllers.h"
#include "vtkGPUHistogram.h"

namespace gpuhist::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// Pools three steps of `valueCount` values, which cycle through `offset + {0, 1, 2, 3}`.
struct PooledSeries {
  explicit PooledSeries(int device, vtkMultiProcessController* controller = nullptr) {
    series->makeBlock = [this](int time) {
      std::vector<float> values(valueCount);
      for (std::size_t index = 0; index < values.size(); ++index) {
        values[index] = offset + static_cast<float>(index % 4);
      }
      modifyValues(time, values);
      auto table = vtkSmartPointer<vtkTable>::New();
      addArray(table->GetRowData(), "v", values);
      return table;
    };
    filter->SetInputConnection(series->GetOutputPort());
    filter->SetSelectInputArray(vtkDataObject::FIELD_ASSOCIATION_ROWS, "v");
    filter->SetController(controller);
    filter->SetDevice(device);
    filter->SetDeviceMemoryLimit(1);
    filter->AllTimeStepsOn();
    errors->observe(filter);
  }

  std::vector<double> computeCounts(int binCount) {
    filter->SetBinCount(binCount);
    filter->UpdateTimeStep(0);
    return getArrayValues(filter->GetTable()->GetRowData(), "bin_values");
  }
  std::vector<double> getEdges() {
    return getArrayValues(filter->GetTable()->GetFieldData(), "bin_edges");
  }

  /// Exceeds the device memory limit, so every scan reads the time step.
  static constexpr int kStreamedValueCount = 200'000;
  int valueCount = kStreamedValueCount;
  float offset = 0;
  std::function<void(int, std::vector<float>&)> modifyValues = [](int, std::vector<float>&) {};
  vtkNew<TimeSeriesSource> series;
  vtkNew<vtkGPUHistogram> filter;
  vtkNew<ErrorObserver> errors;
};

constexpr double kPooledCount = 3 * PooledSeries::kStreamedValueCount;

using ChangingInputTest = DeviceParameterizedTest;

TEST_P(ChangingInputTest, OneChangedValueWithinTheRangeIsAnError) {
  for (const bool cachesTimeSteps : {false, true}) {
    PooledSeries pooled(GetParam());
    pooled.filter->SetCacheTimeSteps(cachesTimeSteps);
    pooled.modifyValues = [&](int time, std::vector<float>& values) {
      values.back() = time == 2 ? 1.0F / static_cast<float>(pooled.series->readCount) : 3;
    };
    EXPECT_THAT(pooled.computeCounts(2), IsEmpty());
    EXPECT_THAT(pooled.errors->messages,
                ElementsAre(HasSubstr("changed between two reads of time step 2 (time 2)")));
  }
}

TEST_P(ChangingInputTest, ACustomRangeAcceptsChangingInput) {
  PooledSeries pooled(GetParam());
  pooled.modifyValues = [&](int, std::vector<float>& values) {
    values.front() = 1.0F / static_cast<float>(pooled.series->readCount + 1);
  };
  pooled.filter->UseCustomBinRangesOn();
  pooled.filter->SetCustomBinRanges(0, 4);
  EXPECT_THAT(pooled.computeCounts(2), ElementsAre(kPooledCount / 2, kPooledCount / 2));
}

TEST(ReorderedInputTest, IsAcceptedOnTheCpu) {
  PooledSeries pooled(vtkGPUFilter::DEVICE_CPU);
  pooled.modifyValues = [&](int, std::vector<float>& values) {
    std::ranges::rotate(values, values.begin() + pooled.series->readCount);
  };
  EXPECT_THAT(pooled.computeCounts(2), ElementsAre(kPooledCount / 2, kPooledCount / 2));
}

TEST_P(ChangingInputTest, CachedResultsAreNeverCombinedWithNewValues) {
  PooledSeries pooled(GetParam());
  pooled.filter->CacheTimeStepsOn();
  pooled.computeCounts(2);
  pooled.offset = 10;
  EXPECT_THAT(pooled.computeCounts(3), IsEmpty());
  EXPECT_THAT(pooled.errors->messages,
              ElementsAre(AllOf(HasSubstr("time step 1"), HasSubstr("CacheTimeSteps is 1"))));
  EXPECT_THAT(pooled.computeCounts(1), ElementsAre(kPooledCount));
  EXPECT_THAT(pooled.getEdges(), ElementsAre(10, 13));
}

TEST_P(ChangingInputTest, AChangeOnOneRankIsAnErrorOnAllRanks) {
  for (const bool cachesTimeSteps : {false, true}) {
    runOnControllers(3, [&](int rank, vtkMultiProcessController* controller) {
      PooledSeries pooled(GetParam(), controller);
      pooled.filter->SetCacheTimeSteps(cachesTimeSteps);
      if (rank == 1) {
        pooled.modifyValues = [&](int time, std::vector<float>& values) {
          values.back() = time == 2 ? static_cast<float>(pooled.series->readCount) : 3;
        };
      } else {
        pooled.valueCount = rank == 0 ? 4 : 0;
      }
      EXPECT_THAT(pooled.computeCounts(2), IsEmpty());
      EXPECT_THAT(pooled.errors->messages, ElementsAre(HasSubstr("two reads of time step 2")));
    });
  }
}

TEST_P(ChangingInputTest, ACacheMissOnOneRankExecutesTheInputOnAllRanks) {
  runOnControllers(3, [&](int rank, vtkMultiProcessController* controller) {
    PooledSeries pooled(GetParam(), controller);
    pooled.filter->CacheTimeStepsOn();
    pooled.valueCount = std::array{4, PooledSeries::kStreamedValueCount, 0}[rank];
    pooled.computeCounts(1);
    pooled.series->readCount = 0;
    const std::vector<double> counts = pooled.computeCounts(2);
    EXPECT_EQ(counts, std::vector<double>(rank == 0 ? 2 : 0, (kPooledCount + 12) / 2));
    EXPECT_EQ(pooled.series->readCount, 3);
    EXPECT_THAT(pooled.errors->messages, IsEmpty());
  });
}

TEST_P(ChangingInputTest, ADifferentDataTimeStepIsAnError) {
  PooledSeries pooled(GetParam());
  pooled.series->lastProducedTime = 1;
  EXPECT_THAT(pooled.computeCounts(2), IsEmpty());
  EXPECT_THAT(pooled.errors->messages,
              ElementsAre(HasSubstr("time step 1 (time 1) instead of time step 2 (time 2)")));
}

INSTANTIATE_TEST_SUITE_P(Devices, ChangingInputTest, getDeviceParameters());

}  // namespace
}  // namespace gpuhist::test
