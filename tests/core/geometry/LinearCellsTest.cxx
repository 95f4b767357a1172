#include "core/geometry/LinearCells.h"

#include <gmock/gmock.h>

#include <vector>

namespace gpuhist {
namespace {

using testing::ElementsAre;
using Ids = std::vector<std::int64_t>;

/// The corners of a box of 2 x 3 x 4, with x varying fastest.
const std::vector<float> kBoxCorners{0, 0, 0, 2, 0, 0, 0, 3, 0, 2, 3, 0,
                                     0, 0, 4, 2, 0, 4, 0, 3, 4, 2, 3, 4};

TEST(LinearCellsTest, ComputesSizesAndCentersOfAnUnstructuredMesh) {
  // A line, a pixel, a tetrahedron, and the same tetrahedron as a polyhedron.
  const std::vector<std::uint8_t> types{3, 8, 10, 42};
  const Ids offsets{0, 2, 6, 10, 14};
  const Ids connectivity{0, 6, 0, 1, 2, 3, 0, 1, 2, 4, 0, 1, 2, 4};
  const Ids faceOffsets{0, 0, 0, 0, 16};
  const Ids faces{3, 0, 1, 2, 3, 0, 1, 4, 3, 0, 2, 4, 3, 1, 2, 4};
  const UnstructuredCells cells{types, offsets, connectivity, faceOffsets, faces};
  std::vector<double> sizes;
  std::vector<Point> centers;
  for (std::size_t id = 0; id < types.size(); ++id) {
    sizes.push_back(computeCellSize(kBoxCorners, cells.getCell(id)));
    centers.push_back(computeCellCenter(kBoxCorners, cells.getCell(id)));
  }
  EXPECT_THAT(sizes, ElementsAre(5, 6, 4, testing::DoubleEq(4)));
  EXPECT_THAT(centers, ElementsAre(Point{0, 1.5, 2}, Point{1, 1.5, 0}, Point{0.5, 0.75, 1},
                                   Point{0.5, 0.75, 1}));
  const UnstructuredCells withoutFaces{types, offsets, connectivity};
  EXPECT_EQ(computeCellSize(kBoxCorners, withoutFaces.getCell(2)), 4);
}

TEST(LinearCellsTest, ComputesSizesOfCurvilinearCells) {
  std::array<std::int64_t, 8> pointIds{};
  EXPECT_EQ(computeCellSize(kBoxCorners, getCurvilinearCell({2, 2, 2}, 0, pointIds)), 24);
  EXPECT_EQ(computeCellSize(kBoxCorners, getCurvilinearCell({1, 2, 2}, 0, pointIds)), 6);
  EXPECT_THAT(getCurvilinearCell({3, 1, 4}, 3, pointIds).pointIds, ElementsAre(4, 5, 8, 7));
}

TEST(LinearCellsTest, CurvedTypesHaveNoDimension) {
  EXPECT_EQ(getCellDimension(CellType::Polyhedron), 3);
  EXPECT_EQ(getCellDimension(CellType{24}), std::nullopt);
}

}  // namespace
}  // namespace gpuhist
