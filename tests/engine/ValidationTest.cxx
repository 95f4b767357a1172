#include "engine/Harness.h"

namespace gpuhist::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

template <class Function>
std::string captureError(const Function& function) {
  try {
    function();
  } catch (const InvalidArgumentError& error) {
    return error.what();
  }
  return "no error";
}

class ValidationTest : public EngineTest {
protected:
  /// Returns the error for a joint histogram over [0, 1000] after applying `change` to its Y axis.
  std::string captureAxisError(const std::function<void(AxisOptions&)>& change) {
    HistogramOptions request = makeUniformOptions(10, 2);
    change(request.axes[1]);
    return captureError(
        [&] { run(request, Block{{makeValues({0, 1000}), makeValues({0, 1000})}}); });
  }

  std::string captureRangeError(double low, double high, Scale scale = Scale::Linear) {
    return captureAxisError([=](AxisOptions& axis) {
      axis.useCustomRange = true;
      axis.customRange = {low, high};
      axis.scale = scale;
    });
  }

  std::string captureWidthError(double width) {
    return captureAxisError([=](AxisOptions& axis) {
      axis.rule = BinRule::Width;
      axis.binWidth = width;
    });
  }
};

TEST_F(ValidationTest, RejectsInvalidBinCounts) {
  for (const std::int64_t count : {std::int64_t{0}, std::int64_t{-1}, kMaxBins + 1, kMaxBins}) {
    EXPECT_THAT(captureAxisError([=](AxisOptions& axis) { axis.binCount = count; }),
                HasSubstr("YBinCount = " + std::to_string(count) + ":"));
  }
}

TEST_F(ValidationTest, RejectsInvalidRanges) {
  EXPECT_THAT(captureRangeError(2, 1), StartsWith("YCustomBinRanges = [2, 1]"));
  EXPECT_THAT(captureRangeError(kNan, 1), StartsWith("YCustomBinRanges = [nan, 1]"));
  EXPECT_THAT(captureRangeError(0, kInf), StartsWith("YCustomBinRanges = [0, inf]"));
  EXPECT_THAT(captureRangeError(0, 1, Scale::Log),
              AllOf(StartsWith("YCustomBinRanges = [0, 1]"), HasSubstr("YScale")));
  EXPECT_THAT(captureRangeError(1, 1.0000000000000002),
              StartsWith("YCustomBinRanges = [1, 1.0000000000000002]"));
  EXPECT_THAT(captureRangeError(1e20, 1e20), StartsWith("YCustomBinRanges = [1e+20, 1e+20]"));
  for (const std::array<double, 2> range : {std::array{-1.0, 5.0}, {5, 101}, {9, 5}, {kNan, 5}}) {
    EXPECT_THAT(captureAxisError([=](AxisOptions& axis) { axis.percentileRange = range; }),
                StartsWith("YPercentileRange = ["));
  }
}

TEST_F(ValidationTest, RejectsInvalidBinWidths) {
  EXPECT_THAT(captureWidthError(0), StartsWith("YBinWidth = 0:"));
  EXPECT_THAT(captureWidthError(kNan), StartsWith("YBinWidth = nan:"));
  EXPECT_THAT(captureWidthError(kInf), StartsWith("YBinWidth = inf:"));
  EXPECT_THAT(captureWidthError(1e-9),
              AllOf(HasSubstr("YBinWidth = 1e-09:"), HasSubstr(" 10000000000000 bins")));
  EXPECT_THAT(captureWidthError(5e-324), HasSubstr("YBinWidth = 5e-324:"));
  EXPECT_THAT(
      captureError([&] { runOnValues(makeRuleOptions(BinRule::Width), {1e17, 1e17 + 160}); }),
      StartsWith("BinWidth = 1:"));
}

TEST_F(ValidationTest, RejectsIntegerBinsThatAreTooManyOrTooLarge) {
  for (const auto& values :
       {std::vector{0.0, 1e9}, {-kMax, kMax}, {1e17, 1e17}, {0x1p52, 0x1p52 + 1}}) {
    EXPECT_THAT(captureError([&] { runOnValues(makeRuleOptions(BinRule::Integers), values); }),
                StartsWith("Binning = Integers:"));
  }
}

TEST_F(ValidationTest, RejectsInvalidEdges) {
  const auto captureErrorFor = [this](const std::vector<double>& edges) {
    return captureError([&] { runOnValues(makeEdgeOptions(edges), {}); });
  };
  EXPECT_THAT(captureErrorFor({}), StartsWith("BinEdges = []"));
  EXPECT_THAT(captureErrorFor({1}), StartsWith("BinEdges = [1]"));
  EXPECT_THAT(captureErrorFor({0, kNan}), StartsWith("BinEdges = [0, nan]"));
  EXPECT_THAT(captureErrorFor({0, 1, 2, 3, 4, 5, 6, 7, 8.5, 8.5}), HasSubstr("8.5 follows 8.5"));
}

TEST_F(ValidationTest, RejectsInvalidThresholdsAndEnumerators) {
  for (const double threshold : {0.0, -1.0, kNan, kInf, 5e-324}) {
    EXPECT_THAT(captureAxisError([=](AxisOptions& axis) {
                  axis.scale = Scale::Symlog;
                  axis.linearThreshold = threshold;
                }),
                StartsWith("YLinearThreshold = "));
  }
  EXPECT_THAT(captureAxisError([](AxisOptions& axis) { axis.scale = static_cast<Scale>(3); }),
              StartsWith("YScale = 3:"));
  EXPECT_THAT(captureAxisError([](AxisOptions& axis) { axis.rule = static_cast<BinRule>(-1); }),
              StartsWith("YBinning = -1:"));
  HistogramOptions request = makeUniformOptions(1);
  request.accumulation = static_cast<Accumulation>(9);
  EXPECT_THAT(captureError([&] { runOnValues(request, {}); }), StartsWith("Accumulation = 9:"));
}

TEST_F(ValidationTest, RejectsInvalidPercentilesAndNegativeWeights) {
  HistogramOptions request = makeUniformOptions(1);
  for (const double percentile : {-1.0, 100.5, kNan}) {
    request.percentiles = {50, percentile};
    EXPECT_THAT(captureError([&] { runOnValues(request, {}); }), StartsWith("Percentiles = [50, "));
  }
  request.percentiles = {50};
  EXPECT_THAT(captureError([&] { run(request, Block{{makeValues({1, 2})}, makeValues({3, -2})}); }),
              AllOf(StartsWith("Percentiles = [50]"), HasSubstr("WeightArray has minimum -2")));
}

TEST_F(ValidationTest, IgnoresUnusedOptions) {
  EXPECT_EQ(captureAxisError([](AxisOptions& axis) {
              axis.binWidth = axis.linearThreshold = -1;
              axis.customRange = {9, 0};
              axis.binEdges = {2, 1};
            }),
            "no error");
}

TEST_F(ValidationTest, RejectsTooManyBinsOverTimeBeforeLoadingATimeStep) {
  TestSource source(std::vector<Blocks>(17));
  EXPECT_THAT(
      captureError([&] { runEngineOverTime(makeUniformOptions(1 << 20), source, *backend); }),
      AllOf(StartsWith("BinCount = 1048576:"), HasSubstr("17 time steps")));
  EXPECT_EQ(source.loadCount, 0U);
}

TEST_F(ValidationTest, RejectsSumsThatExceedTheMemoryLimit) {
  const Values values = makeValues({0, 1});
  const Block block{{values, values}, makeValues({1e-300, 1e300})};
  EXPECT_THAT(captureError([&] { run(makeUniformOptions(4096, 2), block); }),
              AllOf(HasSubstr("YBinCount = 4096:"), HasSubstr("4096 MiB")));
}

TEST_F(ValidationTest, RejectsOutOfRangeBinIndicesAndUnsortedEdges) {
  TestSource source(makeBatch({{makeValues({0, 1})}}));
  Communicator communicator;
  const auto captureErrorFor = [&](const PooledVector<double>& edges, std::int64_t bin) {
    return captureError([&] {
      findTuples({{edges, {}, IntervalAxis{}}}, false, {0, bin},
                 {source, *backend, communicator, getTestCache(), {}});
    });
  };
  EXPECT_EQ(captureErrorFor({0, 1, 2}, 1), "no error");
  EXPECT_THAT(captureErrorFor({0, 1, 2}, 2), StartsWith("Bins contains 2;"));
  EXPECT_THAT(captureErrorFor({0, 1, 2}, -1), StartsWith("Bins contains -1;"));
  EXPECT_THAT(captureErrorFor({2, 1}, 0), StartsWith("Histogram"));
}

}  // namespace
}  // namespace gpuhist::test
