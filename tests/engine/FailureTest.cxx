#include <algorithm>
#include <stdexcept>

#include "engine/SpyBackend.h"

namespace gpuhist::test {
namespace {

/// Injects `error` on rank 1 of 3 at each load and pass in sequence. Rank 2 has no data.
template <class Error>
void expectEveryRankToThrow(const Error& error) {
  HistogramOptions request = enableWeights(makeUniformOptions(10));
  request.axes[0].rule = BinRule::Scott;
  request.percentiles = {50};
  int injectionPointCount = 0;
  for (int failingCall = 0; failingCall <= injectionPointCount; ++failingCall) {
    int callCount = 0;
    runOnRanks(3, [&](int rank, Communicator& communicator) {
      TestSource source(
          std::vector<Blocks>(2, rank == 2 ? Blocks{} : Blocks{makeBlockWithAllColumns()}));
      SpyBackend spy;
      spy.beforePass = [&] {
        if (rank == 1 && ++callCount == failingCall) {
          throw Error(error);
        }
      };
      source.onLoad = [&] {
        communicator.allGather("Loading is a collective operation.");
        spy.beforePass();
      };
      const auto update = [&] {
        computeHistogram(request, {source, spy, communicator, getTestCache(), {}});
        findTuples({{{0, 1}, {}, IntervalAxis{}}}, false, {0},
                   {source, spy, communicator, getTestCache(), {}});
      };
      if (failingCall == 0) {
        update();
        return;
      }
      try {
        update();
        ADD_FAILURE() << "Rank " << rank << " missed failure " << failingCall;
      } catch (const Error& caught) {
        EXPECT_STREQ(caught.what(), error.what());
      }
    });
    injectionPointCount = std::max(injectionPointCount, callCount);
  }
  EXPECT_GT(injectionPointCount, 20);
}

TEST(FailureTest, PropagatesTypeAndMessageToEveryRank) {
  expectEveryRankToThrow(InvalidArgumentError("Invalid argument."));
  expectEveryRankToThrow(DeviceError("The context is lost."));
  expectEveryRankToThrow(CancelledError());
  expectEveryRankToThrow(std::bad_alloc());
  expectEveryRankToThrow(std::runtime_error("File not found."));
}

TEST(FailureTest, ANegativeWeightOnOneRankIsRejectedOnAllRanks) {
  HistogramOptions request = enableWeights(makeUniformOptions(10));
  request.percentiles = {50};
  runOnRanks(2, [&](int rank, Communicator& communicator) {
    TestSource source(makeBatch({{makeValues({1})}, makeValues({rank == 1 ? -1.0 : 1.0})}));
    SpyBackend spy;
    EXPECT_THROW(computeHistogram(request, {source, spy, communicator, getTestCache(), {}}),
                 InvalidArgumentError);
  });
}

}  // namespace
}  // namespace gpuhist::test
