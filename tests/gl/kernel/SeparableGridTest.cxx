#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "gl/Reference.h"
#include "gl/pass/GlBackend.h"
#include "support/TestDevice.h"

namespace gpuhist::gl {
namespace {

SeparableGrid generateGrid(SeparableGrid::Operation rule) {
  std::mt19937_64 random(5);
  std::uniform_real_distribution<double> unit;
  // Zeros, exact squares and the neighbors of powers of two are the edge cases of a square root.
  SeparableGrid grid{rule,
                     {{{0, 1, 9, 4 - 0x1p-51, 4 + 0x1p-50, 1 - 0x1p-53, 1e-80, 1e80}, {0}, {0}}}};
  for (std::vector<double>& table : grid.tables) {
    for (int i = 0; i < 30; ++i) {
      table.push_back(std::ldexp(unit(random), static_cast<int>(random() % 40) - 20));
    }
  }
  grid.tables[0].push_back(2);  // The row length is not a multiple of four.
  return grid;
}

/// Reads each value of `column` from the device as the maximum of a separate bin.
std::vector<double> readDeviceValues(const std::string& device, const ColumnPtr& column) {
  std::vector<double> edges = test::makeUnitEdges(column->size());
  const EdgeKeys edgeKeys = EdgeKeys::fromEdges(edges, false);
  edges.pop_back();
  GlBackend backend(test::getDevice(device));
  const BinAccumulators bins = backend.bin(
      {{{{makeOwningColumn(edges)}, {}, {}}, {&edgeKeys}}, column, {SumTerm{}}, true}, {});
  std::vector<double> values(edges.size());
  std::transform(bins.maximum.begin(), bins.maximum.end(), values.begin(), decodeKey<double>);
  return values;
}

TEST(SeparableGridTest, IsBitIdenticalOnTheDevice) {
  for (const SeparableGrid::Operation rule :
       {SeparableGrid::Operation::Product, SeparableGrid::Operation::RootOfSum}) {
    const SeparableGrid grid = generateGrid(rule);
    const auto& [xs, ys, zs] = grid.tables;
    std::vector<double> expected;
    for (const double z : zs) {
      for (const double y : ys) {
        for (const double x : xs) {
          expected.push_back(rule == SeparableGrid::Operation::Product ? x * y * z
                                                                       : std::sqrt(x + y + z));
        }
      }
    }
    std::vector<double> values(expected.size());
    makeSeparableGridColumn(grid)->copy(0, values.size(), values.data());
    EXPECT_TRUE(values == expected);

    for (const std::string device : {"gl", "gl_tiny"}) {
      EXPECT_TRUE(readDeviceValues(device, makeSeparableGridColumn(grid)) == expected) << device;
    }
  }
}

TEST(SeparableGridTest, IsUploadedOnlyIfItsTablesHaveExtremeExponents) {
  for (const double scale : {1.0, 0x1p-1060}) {
    const ColumnPtr column = makeSeparableGridColumn(
        {SeparableGrid::Operation::Product, {{{1, 2, 3}, {-1, 4}, {scale}}}});
    GlBackend backend(test::getDevice());
    const ColumnSummary summary = backend.summarize({{{column}, {}, {}}, column}, {});
    EXPECT_EQ(decodeKey<double>(summary.minimum), -3 * scale);
    EXPECT_EQ(decodeKey<double>(summary.maximum), 12 * scale);
    EXPECT_EQ(backend.uploadedBytes(), scale == 1 ? 0 : 48);
  }
}

}  // namespace
}  // namespace gpuhist::gl
