// The Statistic interface, with a statistic that needs two scans.

#include <algorithm>
#include <utility>

#include "engine/Harness.h"

namespace gpuhist::test {
namespace {

using testing::ElementsAre;

/// The number of values that equal the maximum of their bin. The first scan finds the maxima, and
/// the second counts. The values must be positive integers.
class MaximumCount final : public Statistic {
public:
  void accumulate(const StatisticInput& input,
                  std::optional<BinAccumulators>& /*counts*/) override {
    resize(input.binning.binCount());
    for (std::uint32_t bin = 0; bin < input.binning.binCount(); ++bin) {
      for (const std::int64_t tuple : input.passRunner.find(input.binning, {bin})) {
        double value = 0;
        input.values->copyAsDoubles(tuple, 1, &value);
        const auto negated = static_cast<std::int64_t>(-value);
        if (hasMaxima_) {
          counts_[bin] += negated == negatedMaxima_[bin] ? 1 : 0;
        } else {
          negatedMaxima_[bin] = std::min(negatedMaxima_[bin], negated);
        }
      }
    }
  }

  std::vector<StatisticColumn> finishScan(std::size_t binCount, Collectives& ranks) override {
    resize(binCount);
    if (!std::exchange(hasMaxima_, true)) {
      ranks.minimum(negatedMaxima_);
      return {};
    }
    ranks.sum(counts_);
    const StatisticColumn column{"maximum_count", {counts_.begin(), counts_.end()}};
    *this = {};
    return {column};
  }

  std::size_t getBytesPerBin(std::size_t groupCount) const override {
    return 2 * sizeof(std::int64_t) + groupCount * sizeof(double);
  }

private:
  void resize(std::size_t binCount) {
    negatedMaxima_.resize(binCount);
    counts_.resize(binCount);
  }

  bool hasMaxima_ = false;
  std::vector<std::int64_t> negatedMaxima_;
  std::vector<std::int64_t> counts_;
};

Histogram runWithMaximumCount(const HistogramOptions& options, SampleSource& source,
                              Communicator& communicator) {
  const auto makeStatistics = [](bool complete) {
    Statistics statistics = makeDefaultStatistics(complete);
    statistics.push_back(std::make_unique<MaximumCount>());
    return statistics;
  };
  return computeHistogram(options, {source, *makeBackend("cpu"), communicator, getTestCache(), {}},
                          makeStatistics);
}

Block makeBlock(const std::vector<double>& axis, const std::vector<double>& values) {
  return {{makeValues(axis)}, {}, {}, {{"v", {makeValues(values)}}}};
}

TEST(StatisticTest, AFurtherScanRereadsOnlyItsGroupAndCountsNoTupleTwice) {
  const Block block = makeBlock({0, 0, 1}, {3, 3, 5});
  TestSource source({{block}, {makeBlock({0, 1}, {4, 5})}, {block}});
  HistogramOptions options = makeUniformOptions(2, 0, 2);
  options.grouping = {"group", "Group", "groups", {{0, {0, 1}}, {1, {2}}}};
  Communicator communicator;
  const Histogram histogram = runWithMaximumCount(options, source, communicator);
  EXPECT_THAT(getStatistic(histogram.statistics.at(0), "maximum_count"), ElementsAre(1, 2, 2, 1));
  EXPECT_THAT(getStatistic(histogram.statistics.at(0), "total"), ElementsAre(10, 10, 6, 5));
  EXPECT_THAT(getCounts(histogram), ElementsAre(3, 2, 2, 1));
  EXPECT_THAT(getTupleCounts(histogram, 0), ElementsAre(0, 0, 0, 0, 5));
  EXPECT_THAT(getTupleCounts(histogram, 1), ElementsAre(0, 0, 0, 0, 3));
  // The steps of the first group are loaded twice. The only step of the second stays loaded.
  EXPECT_EQ(source.loadCount, 5U);
}

TEST(StatisticTest, ARankWithoutDataTakesPartInFurtherScans) {
  const std::vector<Blocks> rankBlocks{
      {makeBlock({0, 0, 1}, {3, 3, 5})}, {}, {makeBlock({0, 1}, {4, 5})}};
  runOnRanks(3, [&](int rank, Communicator& communicator) {
    TestSource source(std::vector<Blocks>{rankBlocks[rank]});
    const Histogram histogram =
        runWithMaximumCount(makeUniformOptions(2, 0, 2), source, communicator);
    EXPECT_THAT(getStatistic(histogram.statistics.at(0), "maximum_count"), ElementsAre(1, 2));
    EXPECT_THAT(getCounts(histogram), ElementsAre(3, 2));
  });
}

}  // namespace
}  // namespace gpuhist::test
