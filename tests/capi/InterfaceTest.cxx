// What the Python package does not reach: the caller's context, and invalid pointers and counts.

#include <gmock/gmock.h>

#include <array>
#include <memory>

#include "gl/PrivateContext.h"
#include "gpuhistogram.h"

namespace gpuhist {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class InterfaceTest : public testing::Test {
protected:
  using ColumnOwner = std::unique_ptr<gpuhist_column, decltype(&gpuhist_destroy_column)>;

  ColumnOwner createColumn(std::int64_t size) const {
    gpuhist_column* created = nullptr;
    const std::int64_t stride = sizeof(float);
    EXPECT_EQ(gpuhist_create_column(values.data(), GPUHIST_FLOAT32, 0, 1, &size, &stride, &created),
              GPUHIST_OK);
    return {created, gpuhist_destroy_column};
  }

  InterfaceTest() {
    input.axis_count = 1;
    input.axes[0] = column.get();
  }

  gpuhist_status computeHistogram(std::int64_t edgeCount = 3) {
    const std::array edges{0.0, 1.0, 2.0};
    const double* axisEdges = edges.data();
    return gpuhist_compute_histogram(&input, &axisEdges, &edgeCount, bins.data(), &report);
  }

  static void expectInvalid(gpuhist_status status, const std::string& text) {
    EXPECT_EQ(status, GPUHIST_INVALID_ARGUMENT) << text;
    EXPECT_THAT(gpuhist_get_error_message(), HasSubstr(text));
  }

  std::array<float, 5> values{-1, 0, 1, 2, 3};
  ColumnOwner column = createColumn(5);
  gpuhist_input input{};
  std::array<std::int64_t, 2> bins{};
  gpuhist_report report{};
};

TEST_F(InterfaceTest, RunsOnTheContextOfTheCaller) {
  gl::PrivateContext context;
  const auto enter = [](void* data) {
    static_cast<gl::Context*>(data)->enter();
    return 1;
  };
  const auto leave = [](void* data) { static_cast<gl::Context*>(data)->leave(); };
  const auto getFunction = [](const char* name, void* data) {
    return reinterpret_cast<void*>(static_cast<gl::Context*>(data)->function(name));
  };
  ASSERT_EQ(gpuhist_create_context(enter, leave, getFunction, static_cast<gl::Context*>(&context),
                                   &input.context),
            GPUHIST_OK);
  input.device = GPUHIST_OPENGL;
  input.thread_count = 1;
  EXPECT_EQ(computeHistogram(), GPUHIST_OK) << gpuhist_get_error_message();
  EXPECT_THAT(bins, ElementsAre(1, 2));
  EXPECT_THAT((std::array{report.underflow, report.overflow, report.binned}), ElementsAre(1, 1, 3));
  EXPECT_STREQ(report.device, "host context");
  gpuhist_destroy_context(input.context);
}

TEST_F(InterfaceTest, InvalidArgumentsAreReturnValues) {
  const std::int64_t negative = -1;
  gpuhist_column* created = nullptr;
  expectInvalid(gpuhist_create_column(values.data(), 11, 0, 1, &negative, &negative, &created),
                "type is 11");
  expectInvalid(gpuhist_create_column(values.data(), 0, 0, 1, &negative, &negative, &created),
                "shape contains -1");
  expectInvalid(gpuhist_compute_range(nullptr, nullptr), "input is null");
  expectInvalid(computeHistogram(1), "The edge count is 1");

  const ColumnOwner shorter = createColumn(4);
  input.weight = shorter.get();
  expectInvalid(computeHistogram(), "4 values, but the first axis has 5");
  input.weight = nullptr;
  input.mask = column.get();
  expectInvalid(computeHistogram(), "GPUHIST_BOOL");
  input.mask = nullptr;
  input.device = 3;
  expectInvalid(computeHistogram(), "Device is 3");
  input.axis_count = 9;
  expectInvalid(computeHistogram(), "axis_count is 9");
}

}  // namespace
}  // namespace gpuhist
