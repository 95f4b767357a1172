// The engine as an adapter uses it: options by property name, and results as named arrays.

#include <algorithm>

#include "core/engine/PropertySet.h"
#include "core/table/HistogramTable.h"
#include "engine/Harness.h"

namespace gpuhist::test {
namespace {

using testing::ElementsAre;
using testing::StartsWith;
using testing::ThrowsMessage;

std::vector<std::string> getNames(const std::vector<NamedArray>& arrays) {
  std::vector<std::string> names(arrays.size());
  std::ranges::transform(arrays, names.begin(), &NamedArray::name);
  return names;
}

const PooledVector<double>& getDoubles(const NamedArray& array) {
  return std::get<PooledVector<double>>(array.values);
}

HistogramTable makeTable(Histogram histogram, const HistogramOptions& options) {
  const HistogramMetadata metadata = makeHistogramMetadata(
      histogram, options, std::vector<std::string>(options.axes.size(), "Axis"), "");
  return makeHistogramTable(std::move(histogram), options, metadata);
}

TEST(PropertySetTest, NamesSetTheOptionsOfTheirAxis) {
  PropertySet properties(HistogramKind::Joint);
  properties.at<int>("YScale") = static_cast<int>(Scale::Log);
  properties.at<int>("XBinCount") = 7;
  properties.at<int>("ZBinCount") = 9;
  properties.at<bool>("Density") = true;
  const HistogramOptions options = properties.makeOptions();
  ASSERT_EQ(options.axes.size(), 2U);
  EXPECT_EQ(options.axes[0].binCount, 7);
  EXPECT_EQ(options.axes[0].scale, Scale::Linear);
  EXPECT_EQ(options.axes[1].binCount, 64);
  EXPECT_EQ(options.axes[1].scale, Scale::Log);
  EXPECT_EQ(options.axes[1].prefix, "Y");
  EXPECT_TRUE(options.density);
}

TEST(PropertySetTest, RejectsUnknownNamesWrongTypesAndInvalidDimensions) {
  PropertySet properties(HistogramKind::Joint);
  for (const std::string name : {"BinCount", "XBinCounts", "Accumulation"}) {
    EXPECT_THAT([&] { properties.at<int>(name); },
                ThrowsMessage<InvalidArgumentError>(StartsWith(name + ": ")));
  }
  EXPECT_THAT([&] { properties.at<double>("XBinCount"); },
              ThrowsMessage<InvalidArgumentError>(
                  StartsWith("XBinCount: the property has type int, not double")));
  properties.at<int>("Dimensions") = 4;
  EXPECT_THAT([&] { properties.makeOptions(); },
              ThrowsMessage<InvalidArgumentError>(StartsWith("Dimensions is 4")));
}

TEST(HistogramTableTest, GroupsAreTheSlowestColumnAndValuesAreNotCopied) {
  PropertySet properties(HistogramKind::OverTime);
  properties.at<int>("BinCount") = 2;
  properties.at<int>("Accumulation") = static_cast<int>(Accumulation::Ascending);
  properties.at<bool>("IncludeEdges") = true;
  HistogramOptions options = properties.makeOptions();
  options.grouping = makeTimeGrouping({0.5, 8});
  const Block block{{makeValues({0, 4})}, {}, {}, {{"v", {makeValues({1, 2})}}}, false};
  TestSource source(std::vector<Blocks>(2, {block}));
  Histogram histogram = runEngine(options, source, *makeBackend("cpu"));
  const std::int64_t* counts = getCounts(histogram).data();

  const HistogramTable table = makeTable(std::move(histogram), options);
  ASSERT_THAT(getNames(table.columns),
              ElementsAre("time", "bin_extents", "bin_values", "bin_lower", "bin_upper",
                          "bin_accumulation", "v_total", "v_average"));
  EXPECT_THAT(getDoubles(table.columns[0]), ElementsAre(0.5, 0.5, 8, 8));
  EXPECT_THAT(getDoubles(table.columns[1]), ElementsAre(1, 3, 1, 3));
  EXPECT_EQ(std::get<PooledVector<std::int64_t>>(table.columns[2].values).data(), counts);
  EXPECT_THAT(table.cellColumnIndices, ElementsAre(2, 6, 7));
  EXPECT_THAT(getNames(table.fieldData),
              ElementsAre("axis_titles", "axis_scales", "bin_edges", "skipped", "nan", "underflow",
                          "overflow", "binned", "duplicates"));
}

TEST(HistogramTableTest, AxesBeyondTheThirdAreNamedByIndex) {
  PropertySet properties(HistogramKind::Joint, 5);
  properties.at<int>("Dimensions") = 4;
  for (const std::string prefix : {"X", "Y", "Z", "Axis3"}) {
    properties.at<int>(prefix + "BinCount") = prefix == "Y" || prefix == "Z" ? 1 : 2;
  }
  const HistogramOptions options = properties.makeOptions();
  TestSource source(makeBatch({std::vector<Values>(4, makeValues({0, 4}))}));
  const HistogramTable table = makeTable(runEngine(options, source, *makeBackend("cpu")), options);
  ASSERT_THAT(getNames(table.columns), ElementsAre("bin_extents_x", "bin_extents_y",
                                                   "bin_extents_z", "bin_extents_3", "bin_values"));
  EXPECT_THAT(getDoubles(table.columns[0]), ElementsAre(1, 3, 1, 3));
  EXPECT_THAT(getDoubles(table.columns[3]), ElementsAre(1, 1, 3, 3));
  EXPECT_THAT(std::get<PooledVector<std::int64_t>>(table.columns[4].values),
              ElementsAre(1, 0, 0, 1));
}

}  // namespace
}  // namespace gpuhist::test
