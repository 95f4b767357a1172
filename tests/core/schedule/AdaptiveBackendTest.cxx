#include <gmock/gmock.h>

#include <memory>
#include <utility>

#include "SimulatedMachine.h"

namespace gpuhist {
namespace {

using Method = AdaptiveBackend::Method;

constexpr std::uint64_t kLargeSize = 1U << 28;

class AdaptiveBackendTest : public testing::Test {
protected:
  double getHostTime(std::uint64_t size) const {
    return machine.hostTimePerTuple * static_cast<double>(size);
  }

  /// Updates at up to 30 Hz for `duration` seconds and returns the last update. Expects that none
  /// takes longer than a frame or 1.5 times the CPU's time. With `isAnimation`, the data is new
  /// each time.
  SimulatedMachine::Update drag(std::uint64_t size, double duration, bool isAnimation = false) {
    SimulatedMachine::Update update{};
    for (const double end = machine.now + duration; machine.now < end;) {
      const bool isNew = isAnimation || !column || column->size() != size;
      column = isNew ? SimulatedMachine::makeColumn(size) : column;
      update = machine.update(column, isNew);
      EXPECT_LE(update.seconds, std::max(1.5 * (isNew ? 2 : 1) * getHostTime(size), 0.033))
          << "at " << machine.now << " s, size " << size;
      machine.now += std::max(1.0 / 30 - update.seconds, 0.0);
    }
    return update;
  }

  SimulatedMachine machine;
  ColumnPtr column;
};

TEST_F(AdaptiveBackendTest, TheFirstUpdatesPrepareNothing) {
  machine.hostBudget = 1ULL << 40;
  column = SimulatedMachine::makeColumn(1ULL << 34);
  EXPECT_DOUBLE_EQ(machine.update(column, true).seconds, 2 * getHostTime(column->size()));
  EXPECT_NEAR(machine.update(column).seconds, getHostTime(column->size()), 1e-9);
  EXPECT_EQ(machine.acceleratorCallCount, 0);
  EXPECT_EQ(machine.results.getByteCount(), 0);
}

TEST_F(AdaptiveBackendTest, AShortScriptAndAFastPassNeverRequestAContext) {
  column = SimulatedMachine::makeColumn(1U << 24);
  for (int update = 0; update < 100; ++update) {
    machine.update(column);
  }
  machine.now += 10;
  drag(1U << 20, 10);
  EXPECT_EQ(machine.acceleratorCallCount, 0);
}

TEST_F(AdaptiveBackendTest, ADragMovesToAFasterGpuWithinTwoSeconds) {
  for (const double coreCount : {2, 4, 16}) {
    for (const std::uint64_t size : {5000000ULL, 50000000ULL, 1ULL << 28}) {
      SCOPED_TRACE(testing::Message() << coreCount << " cores");
      std::destroy_at(&machine);
      std::construct_at(&machine)->hostTimePerTuple = 1.12e-9 / coreCount;
      column.reset();
      const SimulatedMachine::Update update = drag(size, 2 + 4 * getHostTime(size));
      EXPECT_EQ(update.method, Method::DeviceScan) << size;
      EXPECT_LE(update.seconds,
                1.2 * (1e-4 + machine.deviceTimePerTuple * static_cast<double>(size)));
    }
  }
}

TEST_F(AdaptiveBackendTest, AGpuWithAHighLatencyIsUsedForLargeInputs) {
  machine.deviceLatency = 3e-3;
  machine.hostTimePerTuple = 0.35e-9;
  EXPECT_EQ(drag(1U << 25, 2).method, Method::DeviceScan);
  EXPECT_EQ(drag(1U << 22, 5).method, Method::HostScan);
}

TEST_F(AdaptiveBackendTest, ASlowerGpuIsNotUsedAndRarelyProbed) {
  machine.deviceTimePerTuple = 25 * machine.hostTimePerTuple;
  EXPECT_EQ(drag(kLargeSize, 2).method, Method::HostScan);
  const int callCount = machine.acceleratorCallCount;
  EXPECT_EQ(drag(kLargeSize, 60).method, Method::HostScan);
  EXPECT_LE(machine.acceleratorCallCount - callCount, 6);
}

TEST_F(AdaptiveBackendTest, AGpuThatSlowsDownIsLeftUntilItRecovers) {
  ASSERT_EQ(drag(kLargeSize, 2).method, Method::DeviceScan);
  const double rate = std::exchange(machine.deviceTimePerTuple, 1.3 * machine.hostTimePerTuple);
  EXPECT_EQ(drag(kLargeSize, 0.2).method, Method::HostScan);
  machine.deviceTimePerTuple = rate;
  EXPECT_EQ(drag(kLargeSize, 3).method, Method::DeviceScan);
}

TEST_F(AdaptiveBackendTest, AnAnimationUsesTheGpuIfOneUploadIsFasterThanItsPasses) {
  EXPECT_EQ(drag(kLargeSize, 2, true).method, Method::DeviceScan);
  machine.uploadTimePerByte *= 1.6;
  drag(kLargeSize, 0.5, true);
  EXPECT_EQ(drag(kLargeSize, 2, true).method, Method::HostScan);
}

TEST_F(AdaptiveBackendTest, DataBeyondTheBudgetIsStreamedOnlyIfThatIsFaster) {
  machine.deviceBudget = kLargeSize;
  EXPECT_EQ(drag(kLargeSize, 2).method, Method::HostScan);
  machine.hostTimePerTuple *= 2;
  EXPECT_EQ(drag(kLargeSize, 2).method, Method::DeviceScan);
}

TEST_F(AdaptiveBackendTest, AnIndexIsBuiltOnceTheScansHaveCostAsMuch) {
  machine.hasGpu = false;
  machine.hostBudget = 4 * kLargeSize;
  drag(kLargeSize, 0.7);
  EXPECT_EQ(machine.results.getByteCount(), 0);
  EXPECT_EQ(drag(kLargeSize, 4).method, Method::Index);
  EXPECT_EQ(machine.results.getByteCount(), 4 * kLargeSize);
  column.reset();
  machine.results.releaseExpired();
  EXPECT_EQ(machine.results.getByteCount(), 0);
}

TEST_F(AdaptiveBackendTest, ThereIsNoIndexWithoutRoomOrForNewDataOrForOpenGl) {
  machine.hasGpu = false;
  machine.hostBudget = 4 * kLargeSize - 1;
  EXPECT_EQ(drag(kLargeSize, 5).method, Method::HostScan);
  machine.hostBudget *= 10;
  EXPECT_EQ(drag(kLargeSize, 5, true).method, Method::HostScan);
  for (int update = 0; update < 5000; ++update) {
    ASSERT_EQ(machine.update(column, false, DevicePreference::OpenGL).method, Method::DeviceScan);
  }
  EXPECT_EQ(machine.results.getByteCount(), 0);
}

TEST_F(AdaptiveBackendTest, ANewIndexEvictsAnOlderOne) {
  machine.hasGpu = false;
  machine.hostBudget = 6 * kLargeSize;
  drag(kLargeSize, 4);
  const ColumnPtr older = std::exchange(column, nullptr);
  EXPECT_EQ(drag(kLargeSize, 4).method, Method::Index);
  EXPECT_EQ(machine.results.getByteCount(), 4 * kLargeSize);
  EXPECT_EQ(machine.update(older).method, Method::HostScan);
}

}  // namespace
}  // namespace gpuhist
