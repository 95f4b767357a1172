#include "core/geometry/RegularGrid.h"

#include <gmock/gmock.h>

namespace gpuhist {
namespace {

using testing::ElementsAre;

std::vector<double> readValues(const ColumnPtr& column) {
  std::vector<double> values(column->size());
  column->copyAsDoubles(0, values.size(), values.data());
  return values;
}

TEST(RegularGridTest, ComputesGeometryOfARectilinearGrid) {
  const RegularGrid grid({{0, 0, 0}, {3, 2, 1}}, {{{0, 2, 8}, {3, 0}, {7}}});
  EXPECT_EQ(grid.countDimensions(), 2);
  EXPECT_THAT(readValues(grid.computeCellSizes()), ElementsAre(6, 18));
  EXPECT_THAT(readValues(grid.computePositions(ElementType::Cells, 0, {1, 0, 0})),
              ElementsAre(0, 4));
  EXPECT_THAT(readValues(grid.computePositions(ElementType::Cells, std::nullopt, {1, 1.5, 4})),
              ElementsAre(3, 5));
}

TEST(RegularGridTest, AppliesTheDirectionMatrixOfAnImage) {
  const RegularGrid image({{1, 0, 0}, {3, 2, 1}}, {10, 20, 30}, {2, 3, 1},
                          {{{0, -1, 0}, {2, 0, 0}, {0, 0, 1}}});
  const Coordinates points = image.makeCoordinates(ElementType::Points);
  EXPECT_THAT(readValues(points[0]), ElementsAre(10, 10, 7, 7));
  EXPECT_THAT(readValues(points[1]), ElementsAre(24, 28, 24, 28));
  EXPECT_THAT(readValues(image.computeCellSizes()), ElementsAre(12));
}

}  // namespace
}  // namespace gpuhist
