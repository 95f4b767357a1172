// Size and lifetime of the device and host memory that the filters retain.

#include <malloc.h>
#include <vtkFieldData.h>
#include <vtkNew.h>
#include <vtkShortArray.h>

#include <functional>
#include <map>
#include <memory>

#include "ProcessSession.h"
#include "filters/TimeSeriesSource.h"
#include "hosts/FaultInjection.h"

namespace gpuhist::test {
namespace {

constexpr int kOpenGl = vtkGPUFilter::DEVICE_OPENGL;
constexpr std::int64_t kMiB = 1 << 20;
constexpr std::int64_t kRowsInMiB = kMiB / sizeof(float);

class MemoryTest : public FaultInjectionTest {
protected:
  GlObjects countDriverObjects() const {
    driver.context->enter();
    const GlObjects objects = countGlObjects();
    driver.context->leave();
    return objects;
  }
};

std::int64_t getHeapBytes() {
  const struct mallinfo2 heap = mallinfo2();
  return static_cast<std::int64_t>(heap.uordblks + heap.hblkhd);
}

TEST_F(MemoryTest, FiltersShareADeviceBufferThatIsFreedWithItsData) {
  auto ramp = makeRamp(8 * kRowsInMiB);
  {
    RampFilter first(ramp, kOpenGl);
    first.update();
    EXPECT_EQ(first.uploadedBytes(), 8 * kMiB);
  }
  {
    RampFilter second(ramp, kOpenGl);
    second.update();
    EXPECT_EQ(second.uploadedBytes(), 0);
  }
  const std::int64_t bytesWithColumn = countDriverObjects().bufferBytes;
  ramp = nullptr;
  EXPECT_LE(countDriverObjects().bufferBytes, bytesWithColumn - 8 * kMiB);
}

TEST_F(MemoryTest, AStaleBufferIsRetainedOnlyWhileAnUpdateCanReuseIt) {
  using Filter = std::unique_ptr<RampFilter>;
  using Ramp = vtkSmartPointer<vtkTable>;
  const std::map<std::string, std::function<void(Filter&, Ramp&)>> releaseActions{
      {"the last filter is destroyed", [](Filter& filter, Ramp&) { filter.reset(); }},
      {"the input is destroyed",
       [](Filter& filter, Ramp& ramp) {
         (*filter)->SetInputData(nullptr);
         ramp = nullptr;
       }},
      {"an update does not need it", [](Filter& filter, Ramp&) {
         (*filter)->SetDevice(vtkGPUFilter::DEVICE_CPU);
         filter->update();
       }}};
  for (const auto& [name, release] : releaseActions) {
    Ramp ramp = makeRamp(8 * kRowsInMiB);
    Filter filter = std::make_unique<RampFilter>(ramp, kOpenGl);
    filter->update();
    const std::int64_t bytesWithColumn = countDriverObjects().bufferBytes;
    ramp->Modified();
    EXPECT_EQ(countDriverObjects().bufferBytes, bytesWithColumn) << name;
    release(filter, ramp);
    EXPECT_LE(countDriverObjects().bufferBytes, bytesWithColumn - 8 * kMiB) << name;
  }
}

TEST_F(MemoryTest, WithoutFiltersABufferIsFreedWhenItsDataIsModified) {
  const auto ramp = makeRamp(8 * kRowsInMiB);
  RampFilter(ramp, kOpenGl).update();
  const std::int64_t bytesWithColumn = countDriverObjects().bufferBytes;
  ramp->Modified();
  EXPECT_LE(countDriverObjects().bufferBytes, bytesWithColumn - 8 * kMiB);
}

TEST_F(MemoryTest, AnIndexTakesOneCopyWithinTheLimitAndIsFreedWhenItsDataIsModified) {
  const auto ramp = makeRamp(40 * kRowsInMiB);
  RampFilter filter(ramp, vtkGPUFilter::DEVICE_CPU);
  const auto getMethodAfterUpdates = [&] {
    for (int updateCount = 0; updateCount < 120; ++updateCount) {
      filter.update();
    }
    return filter->GetTable()
        ->GetFieldData()
        ->GetAbstractArray("method")
        ->GetVariantValue(0)
        .ToString();
  };
  const Cache& results = getProcessSession().results;
  filter->SetHostMemoryLimit(39);
  EXPECT_EQ(getMethodAfterUpdates(), "scan");
  const std::int64_t heapBytes = getHeapBytes();
  filter->SetHostMemoryLimit(0);
  EXPECT_EQ(getMethodAfterUpdates(), "index");
  EXPECT_EQ(results.getByteCount(), 40 * kMiB);
  EXPECT_LT(getHeapBytes(), heapBytes + 50 * kMiB);
  ramp->Modified();
  EXPECT_EQ(results.getByteCount(), 0);
  EXPECT_LT(getHeapBytes(), heapBytes + 10 * kMiB);
}

TEST_F(MemoryTest, StreamsAnInputOfTenTimesTheMemoryLimit) {
  RampFilter filter(makeRamp(80 * kRowsInMiB), kOpenGl);
  filter->SetDeviceMemoryLimit(8);
  EXPECT_EQ(filter.update(), "own context");
  EXPECT_EQ(filter.update(), "own context");
  EXPECT_GE(filter.uploadedBytes(), 72 * kMiB);
  constexpr std::int64_t kUploadAndBinBuffers = 34 * kMiB;
  EXPECT_LE(countDriverObjects().bufferBytes, 8 * kMiB + kUploadAndBinBuffers);
}

/// Returns a filter that has been updated twice over all time steps of `series`.
vtkSmartPointer<vtkGPUHistogram> runPooledFilter(TimeSeriesSource* series, int device, int limit) {
  auto filter = vtkSmartPointer<vtkGPUHistogram>::New();
  filter->SetInputConnection(series->GetOutputPort());
  filter->SetInputArrayToProcess(0, 0, 0, vtkDataObject::FIELD_ASSOCIATION_ROWS, "ramp");
  filter->SetAllTimeSteps(true);
  filter->SetCacheTimeSteps(true);
  filter->SetDevice(device);
  filter->SetDeviceMemoryLimit(limit);
  for (const int binCount : {4, 8}) {
    filter->SetBinCount(binCount);
    filter->Update();
  }
  return filter;
}

TEST_F(MemoryTest, CachedTimeStepsRespectTheLimitAndAreFreedWithTheFilter) {
  const vtkNew<vtkGPUHistogram> other;
  const vtkNew<TimeSeriesSource> series;
  series->stepCount = 12;
  series->makeBlock = [](int) { return makeRamp(4 * kRowsInMiB); };
  runPooledFilter(series, kOpenGl, 24);
  const std::int64_t baselineBytes = countDriverObjects().bufferBytes;
  auto filter = runPooledFilter(series, kOpenGl, 24);
  EXPECT_GE(countDriverObjects().bufferBytes, baselineBytes + 16 * kMiB);
  EXPECT_LE(countDriverObjects().bufferBytes, baselineBytes + 24 * kMiB);
  filter = nullptr;
  EXPECT_EQ(countDriverObjects().bufferBytes, baselineBytes);
}

TEST_F(MemoryTest, ASoftwareRendererCachesNoTimeStepsWithoutAnExplicitLimit) {
  driver.hardware = false;
  const vtkNew<TimeSeriesSource> series;
  series->makeBlock = [](int) { return makeRamp(4 * kRowsInMiB); };
  runPooledFilter(series, kOpenGl, 0);
  const std::int64_t baselineBytes = countDriverObjects().bufferBytes;
  const auto filter = runPooledFilter(series, kOpenGl, 0);
  EXPECT_EQ(countDriverObjects().bufferBytes, baselineBytes);
}

TEST_F(MemoryTest, HostMemoryIsBoundedAsTheTimeStepCountGrows) {
  const vtkNew<TimeSeriesSource> series;
  series->makeBlock = [](int) {
    vtkNew<vtkShortArray> values;
    values->SetName("ramp");
    values->SetNumberOfValues(1 << 18);
    values->Fill(1);
    auto table = vtkSmartPointer<vtkTable>::New();
    table->AddColumn(values);
    return table;
  };
  const auto measureHeapBytes = [&](int stepCount) {
    series->stepCount = stepCount;
    series->Modified();
    const auto filter = runPooledFilter(series, vtkGPUFilter::DEVICE_CPU, 0);
    return getHeapBytes();
  };
  const std::int64_t baselineHeapBytes = measureHeapBytes(40);
  EXPECT_LT(measureHeapBytes(200), baselineHeapBytes + 4 * kMiB);
}

TEST_F(MemoryTest, RepeatedFilterCreationDoesNotLeak) {
  const auto createAndDestroyFilters = [](int count) {
    for (int i = 0; i < count; ++i) {
      RampFilter filter(makeRamp(1024), kOpenGl);
      ASSERT_EQ(filter.update(), "own context");
    }
  };
  createAndDestroyFilters(50);
  const GlObjects objects = countDriverObjects();
  const std::int64_t heap = getHeapBytes();
  createAndDestroyFilters(1000);
  EXPECT_LT(getHeapBytes() - heap, 32 * 1000) << "More than one small allocation per iteration";
  EXPECT_EQ(countDriverObjects().count, objects.count);
  EXPECT_EQ(countDriverObjects().bufferBytes, objects.bufferBytes);
}

}  // namespace
}  // namespace gpuhist::test
