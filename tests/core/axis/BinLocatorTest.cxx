#include "core/axis/BinLocator.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <random>

namespace gpuhist {
namespace {

static_assert(std::numeric_limits<long double>::digits >= 64, "The oracle holds int64 exactly.");

/// Returns -1 for underflow and the bin count for overflow.
std::int64_t computeExpectedBin(const std::vector<double>& edges, bool includesUpper,
                                long double value) {
  const auto above = std::upper_bound(edges.begin(), edges.end(), value);
  return above - edges.begin() - (includesUpper && value == edges.back() ? 2 : 1);
}

template <class T>
void expectCorrectBinsNearEdges(const std::vector<double>& edges, bool includesUpper,
                                std::uint32_t lookupCellCount, std::mt19937_64& random) {
  const BinLocator locator =
      makeLocator(EdgeKeys::fromEdges(edges, includesUpper), getValueType<T>(), lookupCellCount);
  using Limits = std::numeric_limits<T>;
  std::vector<T> values{Limits::lowest(), Limits::max(), Limits::infinity(), T{0}};
  for (std::size_t i = 0; i < edges.size(); ++i) {
    const long double fraction = std::uniform_real_distribution<long double>()(random);
    const long double inside = edges[i] * fraction + edges[i > 0 ? i - 1 : 0] * (1 - fraction);
    for (const long double basePoint : {static_cast<long double>(edges[i]), inside}) {
      const auto value =
          static_cast<T>(std::clamp<long double>(basePoint, Limits::lowest(), Limits::max()));
      for (int offset = -2; offset <= 2; ++offset) {
        values.push_back(decodeKey<T>(encodeKey(value) + offset));
      }
    }
  }
  for (const T value : values) {
    if (std::isnan(static_cast<double>(value))) {
      continue;
    }
    const bool isUnderflow = locator.outside == BinLocator::OutOfRangeMode::ByKey
                                 ? encodeKey(value) < locator.lowKey
                                 : locator.outside == BinLocator::OutOfRangeMode::AllUnder;
    std::int64_t bin = isUnderflow ? -1 : std::int64_t{locator.binCount};
    if (locator.containsKey(encodeKey(value))) {
      bin = locator.findBin(value);
    }
    ASSERT_EQ(bin, computeExpectedBin(edges, includesUpper, value)) << std::hexfloat << +value;
  }
}

std::vector<double> generateEdges(std::mt19937_64& random) {
  std::uniform_real_distribution<double> unit;
  const auto chooseRandom = [&](std::initializer_list<double> options) {
    return options.begin()[random() % options.size()];
  };
  const double span =
      chooseRandom({1e-320, 1e-42, 1e-33, 1e-5, 1, 3, 255, 1e5, 4e9, 2e19, 1e39, 1e300});
  const double low = span * chooseRandom({0, 0, -0.5, -1, 0.1, -unit(random), 1e3, -1e7});
  const auto count = static_cast<int>(chooseRandom({1, 2, 3, 10, 256, 1000}));
  const auto spacing = random() % 3;
  std::vector<double> edges;
  for (int i = 0; i <= count; ++i) {
    const double uniform = static_cast<double>(i) / count;
    const double nonUniform = spacing == 1 ? std::pow(1e-9, uniform) : unit(random);
    edges.push_back(low + span * (spacing == 0 ? uniform : nonUniform));
  }
  std::sort(edges.begin(), edges.end());
  return edges;
}

TEST(BinLocatorTest, MatchesExactComparisonNearEveryEdge) {
  for (int seed = 0; seed < 600; ++seed) {
    std::mt19937_64 random(seed);
    const std::vector<double> edges = generateEdges(random);
    for (int type = 0; type <= static_cast<int>(ValueType::Float64); ++type) {
      SCOPED_TRACE(testing::Message() << "seed " << seed << ", type " << type);
      visitType(static_cast<ValueType>(type), [&](auto zero) {
        expectCorrectBinsNearEdges<decltype(zero)>(edges, seed % 2 == 0, 2U << random() % 12,
                                                   random);
      });
      ASSERT_FALSE(HasFailure());
    }
  }
}

TEST(BinLocatorTest, IsCorrectWhenBuiltInParallel) {
  std::mt19937_64 random(1);
  for (const double power : {1.0, 3.0}) {
    std::vector<double> edges;
    for (int i = 0; i <= 50000; ++i) {
      edges.push_back(std::pow(i - 10000, power) / 7);
    }
    expectCorrectBinsNearEdges<float>(edges, true, 1U << 18, random);
    expectCorrectBinsNearEdges<std::int64_t>(edges, false, 1U << 18, random);
  }
}

TEST(BinLocatorTest, UniformEdgesNeedNoLookupTableAndHaveASmallErrorMargin) {
  std::vector<double> edges;
  for (int i = 0; i <= 4000; ++i) {
    edges.push_back(-0.7 + i * 1e-3);
  }
  for (const ValueType type : {ValueType::Float32, ValueType::Float64, ValueType::Int16}) {
    const BinLocator locator = makeLocator(EdgeKeys::fromEdges(edges, true), type, 4096);
    EXPECT_TRUE(locator.lookupTable.empty());
    EXPECT_LT(locator.errorMargin, locator.fractionMask() / 10000);
  }
}

TEST(BinLocatorTest, LogarithmicEdgesHaveAtMostOneEdgePerLookupCell) {
  std::vector<double> edges;
  for (int i = 0; i <= 256; ++i) {
    edges.push_back(std::pow(10, i / 32.0 - 4));
  }
  const BinLocator locator =
      makeLocator(EdgeKeys::fromEdges(edges, true), ValueType::Float32, 4096);
  EXPECT_LT(*std::max_element(locator.lookupTable.begin(), locator.lookupTable.end()),
            BinLocator::kMultipleEdgesFlag);
}

}  // namespace
}  // namespace gpuhist
