#include "support/ThreadRanks.h"

#include <gmock/gmock.h>
#include <gtest/gtest-spi.h>

#include "core/distributed/Collectives.h"

namespace gpuhist::test {
namespace {

/// The messages of the failures that two ranks report when they run `work`.
std::string collectFailures(const std::function<void(int, Communicator&)>& work) {
  using Reporter = testing::ScopedFakeTestPartResultReporter;
  testing::TestPartResultArray results;
  {
    const Reporter reporter(Reporter::INTERCEPT_ALL_THREADS, &results);
    runOnRanks(2, work);
  }
  return results.size() > 0 ? results.GetTestPartResult(0).message() : "";
}

TEST(ThreadRanksTest, MismatchedCollectivesFail) {
  EXPECT_THAT(collectFailures([](int rank, Communicator& communicator) {
                std::vector<std::int64_t> values(1 + rank);
                communicator.allReduce(values, Communicator::Operation::Sum);
              }),
              testing::HasSubstr("sum of 1 values\n  sum of 2 values"));
}

TEST(ThreadRanksTest, SendsBlockUntilTheyAreReceived) {
  EXPECT_THAT(collectFailures([](int rank, Communicator& communicator) {
                char byte = 0;
                communicator.send({&byte, 1}, 1 - rank);
                communicator.receive({&byte, 1}, 1 - rank);
              }),
              testing::HasSubstr("from rank 0 to rank 1"));
}

TEST(ThreadRanksTest, AllToAllExchangeCompletesWithBlockingSends) {
  runOnRanks(5, [](int rank, Communicator& communicator) {
    std::vector<std::vector<int>> outgoing;
    std::vector<std::vector<int>> expected;
    for (int other = 0; other < 5; ++other) {
      outgoing.emplace_back(other, rank);
      expected.emplace_back(rank, other);
    }
    EXPECT_EQ(Collectives(communicator).exchange(outgoing), expected);
  });
}

}  // namespace
}  // namespace gpuhist::test
