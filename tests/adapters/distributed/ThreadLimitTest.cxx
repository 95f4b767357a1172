#include "adapters/distributed/ThreadLimit.h"

#include <gtest/gtest.h>
#include <vtkSMPTools.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <mutex>
#include <set>
#include <stdexcept>
#include <thread>

#include "adapters/RankControllers.h"
#include "core/base/ParallelFor.h"
#include "core/base/ThreadArena.h"

namespace gpuhist {
namespace {

/// The number of threads that execute a loop long enough for workers to join it.
int countLoopThreads(vtkMultiProcessController* controller = nullptr) {
  std::set<std::thread::id> threadIds;
  std::mutex mutex;
  runWithThreadLimit(controller, [&] {
    parallelFor(200, 1, [&](std::uint64_t begin, std::uint64_t end) {
      std::this_thread::sleep_for(std::chrono::milliseconds(end - begin));
      const std::lock_guard lock(mutex);
      threadIds.insert(std::this_thread::get_id());
    });
  });
  return static_cast<int>(threadIds.size());
}

class ThreadLimitTest : public testing::Test {
protected:
  ThreadLimitTest() { clearLimits(); }
  ~ThreadLimitTest() override { clearLimits(); }

  static void clearLimits() {
    unsetenv("VTK_SMP_MAX_THREADS");
    vtkSMPTools::Initialize(0);
  }

  const int expectedParallelCount = std::min(getProcessorCount(), 2);
};

TEST_F(ThreadLimitTest, InitializeSetsAndClearsTheLimit) {
  vtkSMPTools::Initialize(1);
  EXPECT_EQ(countLoopThreads(), 1);
  vtkSMPTools::Initialize(0);
  EXPECT_GE(countLoopThreads(), expectedParallelCount);
}

TEST_F(ThreadLimitTest, InitializeOverridesTheEnvironmentVariable) {
  setenv("VTK_SMP_MAX_THREADS", "1", 1);
  EXPECT_EQ(countLoopThreads(), 1);
  vtkSMPTools::Initialize(2);
  EXPECT_EQ(countLoopThreads(), expectedParallelCount);
}

TEST_F(ThreadLimitTest, RanksOnOneHostDivideTheProcessors) {
  for (const int rankCount : {2, 3}) {
    test::runOnControllers(rankCount, [&](int /*rank*/, vtkMultiProcessController* controller) {
      EXPECT_LE(countLoopThreads(controller), std::max(getProcessorCount() / rankCount, 1));
    });
  }
}

TEST_F(ThreadLimitTest, RepeatedUpdatesSendOnlyOneReduction) {
  const auto countSentBytes = [](int updateCount) {
    return test::runOnControllers(3, [&](int /*rank*/, vtkMultiProcessController* controller) {
      for (int i = 0; i < updateCount; ++i) {
        runWithThreadLimit(controller, [] {});
      }
    });
  };
  const std::size_t bytesPerReduction = 3 * sizeof(std::int64_t);
  const std::size_t firstUpdateBytes = countSentBytes(1);
  EXPECT_GT(firstUpdateBytes, bytesPerReduction);
  EXPECT_EQ(countSentBytes(5), firstUpdateBytes + 4 * bytesPerReduction);
}

TEST_F(ThreadLimitTest, ANewControllerOnOneRankRepeatsTheGatherOnAllRanks) {
  test::runOnControllers(2, [&](int rank, vtkMultiProcessController* controller) {
    runWithThreadLimit(controller, [] {});
    vtkNew<vtkDummyController> newController;
    newController->SetCommunicator(controller->GetCommunicator());
    EXPECT_LE(countLoopThreads(rank == 1 ? newController.Get() : controller),
              std::max(getProcessorCount() / 2, 1));
  });
}

TEST_F(ThreadLimitTest, NestedWorkRunsOnTheCallingThreadAndPropagatesExceptions) {
  vtkSMPTools::Initialize(1);
  std::thread::id threadId;
  const auto throwError = [&] {
    threadId = std::this_thread::get_id();
    throw std::range_error("expected");
  };
  EXPECT_THROW(runWithThreadLimit(nullptr, [&] { runWithThreadLimit(nullptr, throwError); }),
               std::range_error);
  EXPECT_EQ(threadId, std::this_thread::get_id());
}

}  // namespace
}  // namespace gpuhist
