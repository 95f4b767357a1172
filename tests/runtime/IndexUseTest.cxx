#include <gtest/gtest.h>

#include <numeric>

#include "core/engine/Engine.h"
#include "runtime/UpdateBackend.h"

namespace gpuhist {
namespace {

struct RampSource final : SampleSource {
  RampSource() {
    std::vector<float> values(1U << 20);
    std::iota(values.rbegin(), values.rend(), 0.0F);
    column = makeOwningColumn(std::move(values));
  }
  std::size_t stepCount() const override { return 1; }
  std::vector<ColumnBatch> load(std::size_t /*step*/) override {
    return {{{{column}, {}, {}}, {}}};
  }

  ColumnPtr column;
};

// After the first update, these need no bin pass, only a find pass that gathers samples.
TEST(IndexUseTest, RepeatedEqualPopulationUpdatesGetAnIndex) {
  Session session([](const std::string& line) { ADD_FAILURE() << line; });
  RampSource source;
  Communicator communicator;
  HistogramOptions options;
  options.axes.emplace_back().rule = BinRule::EqualPopulation;
  std::string method;
  for (int update = 0; update < 1000 && method != "index"; ++update) {
    options.axes[0].binCount = 40 + update % 50;
    UpdateBackend devices(session, {.preference = DevicePreference::CPU});
    computeHistogram(options, {source, devices.getBackend(), communicator, session.results, {}});
    method = devices.getReport().method;
  }
  EXPECT_EQ(method, "index");
}

}  // namespace
}  // namespace gpuhist
