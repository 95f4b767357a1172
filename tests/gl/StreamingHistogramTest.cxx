#include "gl/StreamingHistogram.h"

#include <gmock/gmock.h>

#include <cmath>

#include "core/base/Errors.h"
#include "gl/Buffer.h"
#include "gl/Reference.h"
#include "support/TestDevice.h"

namespace gpuhist::gl {
namespace {

using testing::ElementsAre;

template <class T>
Buffer makeBuffer(Device& device, const std::vector<T>& values) {
  Buffer buffer(device, values.size() * sizeof(T));
  buffer.write(values.data(), buffer.size());
  return buffer;
}

TEST(StreamingHistogramTest, ExcludesValuesOutsideTheHalfOpenRange) {
  const Buffer buffer = makeBuffer<float>(test::getDevice(), {0, 1.5, 2, -1, NAN, 0.5, 1});
  StreamingHistogram histogram(test::getDevice(), 2, 0, 2);
  EXPECT_THAT(histogram.read().toVector(), ElementsAre(0, 0));
  histogram.accumulate(buffer.name(), 7);
  EXPECT_THAT(histogram.read().toVector(), ElementsAre(2, 2));
  const TupleCounts tupleCounts = histogram.read().tallies();
  EXPECT_THAT((std::array{tupleCounts.nan, tupleCounts.underflow, tupleCounts.overflow,
                          tupleCounts.binned}),
              ElementsAre(1, 1, 1, 4));

  histogram.accumulate(buffer.name(), 1);
  histogram.accumulate(buffer.name(), 0);
  EXPECT_THAT(histogram.read().toVector(), ElementsAre(3, 2));
  histogram.clear();
  histogram.accumulate(buffer.name(), 2);
  EXPECT_THAT(histogram.read().toVector(), ElementsAre(1, 1));
}

TEST(StreamingHistogramTest, SupportsOtherValueTypesAndRangeOptions) {
  const Buffer buffer = makeBuffer<std::int16_t>(test::getDevice(), {-9, 0, 3, 4, 10});
  StreamingHistogram closed(test::getDevice(), {0, 4, 10}, {ValueType::Int16, true, false});
  StreamingHistogram clamped(test::getDevice(), 2, 0, 8, {ValueType::Int16, false, true});
  closed.accumulate(buffer.name(), 5);
  clamped.accumulate(buffer.name(), 5);
  EXPECT_THAT(closed.read().toVector(), ElementsAre(2, 2));
  EXPECT_THAT(clamped.read().toVector(), ElementsAre(3, 2));
}

template <class T>
void expectEveryLengthCounted(ValueType type) {
  for (const std::size_t count : {1, 2, 3, 4, 5, 8191, 8193, 8198}) {
    std::vector<T> values(count, 0);
    values.back() = 1;
    StreamingHistogram histogram(test::getDevice("gl_tiny"), 2, 0, 2, {type});
    histogram.accumulate(makeBuffer(test::getDevice("gl_tiny"), values).name(),
                         static_cast<std::int64_t>(count));
    EXPECT_THAT(histogram.read().toVector(), ElementsAre(count - 1, 1));
  }
}

TEST(StreamingHistogramTest, ReadsToTheEndOfABufferOfAnyLength) {
  expectEveryLengthCounted<std::uint8_t>(ValueType::UInt8);
  expectEveryLengthCounted<double>(ValueType::Float64);
}

TEST(StreamingHistogramTest, InterleavedHistogramsShareOneProgram) {
  const Buffer buffer = makeBuffer<float>(test::getDevice(), {0, 1, 2, 3});
  StreamingHistogram wide(test::getDevice(), 3, 0, 6);
  StreamingHistogram narrow(test::getDevice(), 4, 2, 6);
  for (StreamingHistogram* histogram : {&wide, &narrow, &wide}) {
    histogram->accumulate(buffer.name(), 4);
  }
  EXPECT_THAT(wide.read().toVector(), ElementsAre(4, 4, 0));
  EXPECT_THAT(narrow.read().toVector(), ElementsAre(1, 1, 0, 0));
}

TEST(StreamingHistogramTest, ReadbackResetsBinsThatBecameEmpty) {
  constexpr std::uint32_t kBinCount = 50000;
  for (const std::string name : {"gl", "gl_minimum"}) {
    StreamingHistogram histogram(test::getDevice(name), kBinCount, 0, kBinCount);
    for (const std::vector<float>& values : {std::vector<float>{1, 20000},
                                             std::vector<float>(0x10000, 7),
                                             std::vector<float>(0x10001, 8),
                                             {49999},
                                             {49999},
                                             {20000, 30000},
                                             {2}}) {
      histogram.clear();
      histogram.accumulate(makeBuffer(test::getDevice(name), values).name(),
                           static_cast<std::int64_t>(values.size()));
      EXPECT_TRUE(histogram.read().toVector() == test::computeReferenceCounts(values, kBinCount));
    }
  }
}

TEST(StreamingHistogramTest, KeepsItsCountsWhileOtherHistogramsAreCreatedAndDestroyed) {
  Device& device = test::getDevice("gl_tiny");
  const Buffer buffer = makeBuffer<float>(device, {0, 1, 1, 2});
  StreamingHistogram persistent(device, 3, 0, 3);
  constexpr int kIterationCount = 100;
  for (int iteration = 0; iteration < kIterationCount; ++iteration) {
    persistent.accumulate(buffer.name(), 4);
    StreamingHistogram temporary(device, 2, 0, 4);
    temporary.accumulate(buffer.name(), 4);
    ASSERT_THAT(temporary.read().toVector(), ElementsAre(3, 1));
  }
  EXPECT_THAT(persistent.read().toVector(),
              ElementsAre(kIterationCount, 2 * kIterationCount, kIterationCount));
}

TEST(StreamingHistogramTest, AccumulateIsOrderedBeforeTheNextBufferWrite) {
  constexpr int kIterationCount = 200;
  constexpr int kValueCount = 1000;
  Buffer buffer(test::getDevice(), kValueCount * sizeof(float));
  StreamingHistogram histogram(test::getDevice(), kIterationCount, 0, kIterationCount);
  for (int iteration = 0; iteration < kIterationCount; ++iteration) {
    buffer.write(std::vector<float>(kValueCount, iteration).data(), buffer.size());
    histogram.accumulate(buffer.name(), kValueCount);
  }
  EXPECT_THAT(histogram.read().toVector(), testing::Each(kValueCount));
}

TEST(StreamingHistogramTest, RejectsInvalidArguments) {
  Device& device = test::getDevice();
  EXPECT_THROW(StreamingHistogram(device, 0, 0, 1), InvalidArgumentError);
  EXPECT_THROW(StreamingHistogram(device, std::int64_t{1} << 40, 0, 1), InvalidArgumentError);
  EXPECT_THROW(StreamingHistogram(device, 4, 1, 0), InvalidArgumentError);
  EXPECT_THROW(StreamingHistogram(device, 4, 0, NAN), InvalidArgumentError);
  EXPECT_THROW(StreamingHistogram(device, {0, 2, 1}, {}), InvalidArgumentError);
  EXPECT_THROW(StreamingHistogram(test::getDevice("gl_tiny"), 1 << 20, 0, 1), InvalidArgumentError);
  StreamingHistogram histogram(device, 2, 0, 2);
  EXPECT_THROW(histogram.accumulate(makeBuffer<float>(device, {1, 2}).name(), 3),
               InvalidArgumentError);
}

struct KernelCase {
  std::string device;
  std::uint32_t binCount;
  std::string plan;  ///< Empty if the plan depends on the device.
};

class CountKernelTest : public testing::TestWithParam<KernelCase> {};

TEST_P(CountKernelTest, CountsUniformSkewedAndSortedValues) {
  const auto& [name, binCount, plan] = GetParam();
  Device& device = test::getDevice(name);
  const std::vector<float> values =
      test::generateMixedValues(device.isSoftware() ? 400003 : 5000003, binCount);
  const Buffer buffer = makeBuffer(device, values);
  StreamingHistogram histogram(device, binCount, 0, binCount);
  EXPECT_THAT(histogram.describeKernelPlan(), testing::StartsWith(plan));
  for (int iteration = 0; iteration < 2; ++iteration) {
    histogram.clear();
    histogram.accumulate(buffer.name(), static_cast<std::int64_t>(values.size()));
    EXPECT_TRUE(histogram.read().toVector() == test::computeReferenceCounts(values, binCount));
  }
}

INSTANTIATE_TEST_SUITE_P(
    Plans, CountKernelTest,
    testing::Values(
        KernelCase{"gl", 10, "shared"}, KernelCase{"gl", 4096, "shared"},
        KernelCase{"gl", 20000, "packed"}, KernelCase{"gl", 65536, ""},
        KernelCase{"gl", 200001, "partitioned"}, KernelCase{"gl", 1U << 20, ""},
        KernelCase{"gl_minimum", 300000, "partitioned"}, KernelCase{"gl_tiny", 2040, "shared, 1"},
        KernelCase{"gl_tiny", 2041, "packed, 16"}, KernelCase{"gl_tiny", 5000, "packed, 10"},
        KernelCase{"gl_tiny", 11000, "packed, 5"}, KernelCase{"gl_tiny", 15040, "packed, 4"},
        KernelCase{"gl_tiny", 15041, "partitioned"}, KernelCase{"gl_tiny", 30000, "partitioned"},
        KernelCase{"gl", 2000003, ""}, KernelCase{"gl", 5000011, ""},
        KernelCase{"gl", 1U << 23 | 1U, "cached"}));

}  // namespace
}  // namespace gpuhist::gl
