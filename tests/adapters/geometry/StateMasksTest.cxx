#include "adapters/geometry/StateMasks.h"

#include <gmock/gmock.h>

#include <random>

#include "adapters/array/ArrayColumns.h"

namespace gpuhist {
namespace {

using States = std::vector<std::uint8_t>;

class StateMasksTest : public testing::Test {
public:
  std::int64_t drawIndex(std::int64_t limit) { return static_cast<std::int64_t>(random() % limit); }

  GridSize drawGridSize() { return {1 + drawIndex(6), 1 + drawIndex(6), 1 + drawIndex(6)}; }

  IndexBox drawBox(const GridSize& size) {
    IndexBox box;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      box.low[axis] = drawIndex(size[axis]);
      box.high[axis] = 1 + drawIndex(size[axis]);
    }
    return box;
  }

  /// Reads the states in chunks of random length, as backends may.
  States evaluateMask(const StateMask& mask, std::size_t count) {
    std::vector<StateMask> masks;
    appendMask(masks, mask);
    const ColumnPtr column = makeStateColumn(count, masks);
    States states(count);
    for (std::size_t first = 0, length = 0; first < count; first += length) {
      length = std::min<std::size_t>(1 + drawIndex(50), count - first);
      column->copy(first, length, states.data() + first);
    }
    return states;
  }

  template <class Test>
  static States computeExpectedStates(const GridSize& size, Test test) {
    States states;
    for (std::int64_t i = 0; i < size[0] * size[1] * size[2]; ++i) {
      states.push_back(test(GridSize{i % size[0], i / size[0] % size[1], i / size[0] / size[1]}));
    }
    return states;
  }

  static bool containsIndex(const IndexBox& box, const GridSize& gridIndex) {
    return box.low[0] <= gridIndex[0] && gridIndex[0] < box.high[0] && box.low[1] <= gridIndex[1] &&
           gridIndex[1] < box.high[1] && box.low[2] <= gridIndex[2] && gridIndex[2] < box.high[2];
  }

  std::mt19937 random{5};
};

TEST_F(StateMasksTest, BoxMaskMatchesBruteForce) {
  for (int trial = 0; trial < 300; ++trial) {
    const GridSize size = drawGridSize();
    const std::vector<IndexBox> boxes{drawBox(size), drawBox(size)};
    const States expected = computeExpectedStates(size, [&](const GridSize& gridIndex) {
      return containsIndex(boxes[0], gridIndex) || containsIndex(boxes[1], gridIndex);
    });
    ASSERT_EQ(evaluateMask(maskBoxes(size, boxes, TupleState::Skipped), expected.size()), expected);
  }
}

TEST_F(StateMasksTest, MasksCellsAdjacentToAPointInAnyDimension) {
  for (int trial = 0; trial < 300; ++trial) {
    const GridSize points = drawGridSize();
    const GridSize hidden = drawBox(points).low;
    const std::uint64_t index = hidden[0] + points[0] * (hidden[1] + points[1] * hidden[2]);
    GridSize cells{};
    IndexBox adjacentCells;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      cells[axis] = std::max<std::int64_t>(points[axis] - 1, 1);
      adjacentCells.low[axis] = hidden[axis] - 1;
      adjacentCells.high[axis] = hidden[axis] + 1;
    }
    const States expected = computeExpectedStates(
        cells, [&](const GridSize& gridIndex) { return containsIndex(adjacentCells, gridIndex); });
    const StateMask mask = maskAdjacentCells(points, maskIndices({index}, TupleState::Skipped));
    ASSERT_EQ(evaluateMask(mask, expected.size()), expected);
  }
}

TEST_F(StateMasksTest, FindsAFlagAtTheLastIndexOfALargeArray) {
  States flags(3'000'000, 4);
  EXPECT_FALSE(maskFlaggedTuples(makeOwningColumn(flags), 2, 1));
  flags.back() = 2;
  EXPECT_TRUE(maskFlaggedTuples(makeOwningColumn(flags), 2, 1));
}

TEST_F(StateMasksTest, BoxTreeMatchesLinearSearch) {
  std::vector<Box> boxes(300);
  for (std::size_t i = 1; i < boxes.size(); ++i) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      boxes[i].low[axis] = static_cast<double>(drawIndex(20));
      boxes[i].high[axis] = boxes[i].low[axis] + static_cast<double>(drawIndex(5));
    }
  }
  const BoxTree tree(boxes);
  for (const Box& box : boxes) {
    std::vector<std::size_t> expected;
    for (std::size_t i = 0; i < boxes.size(); ++i) {
      if (boxes[i].intersects(box)) {
        expected.push_back(i);
      }
    }
    ASSERT_THAT(tree.findIntersecting(box), testing::UnorderedElementsAreArray(expected));
  }
}

}  // namespace
}  // namespace gpuhist
