#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <vector>

namespace gpuhist {

using Point = std::array<double, 3>;
/// A number of points or cells in each direction; the first varies fastest.
using GridSize = std::array<std::int64_t, 3>;

inline std::int64_t countElements(const GridSize& size) {
  return size[0] * size[1] * size[2];
}

/// The half-open index range [low, high) in each direction.
struct IndexBox {
  GridSize low{};
  GridSize high{};

  bool isEmpty() const { return low[0] >= high[0] || low[1] >= high[1] || low[2] >= high[2]; }
};

GridSize getPointCounts(const IndexBox& extent);
GridSize getCellCounts(const IndexBox& extent);

/// A closed axis-aligned box, initially empty.
struct Box {
  static constexpr double kInfinity = std::numeric_limits<double>::infinity();
  Point low{kInfinity, kInfinity, kInfinity};
  Point high{-kInfinity, -kInfinity, -kInfinity};

  /// Expands the box to contain `other`. NaN coordinates are ignored.
  void expandToContain(const Box& other) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      low[axis] = std::min(low[axis], other.low[axis]);
      high[axis] = std::max(high[axis], other.high[axis]);
    }
  }
  bool intersects(const Box& other) const {
    return low[0] <= other.high[0] && other.low[0] <= high[0] && low[1] <= other.high[1] &&
           other.low[1] <= high[1] && low[2] <= other.high[2] && other.low[2] <= high[2];
  }
};

/// A bounding volume hierarchy for box intersection queries.
class BoxTree {
public:
  explicit BoxTree(const std::vector<Box>& boxes);

  /// Returns the indices of at most `maxCount` boxes that intersect `box`, in unspecified order.
  std::vector<std::size_t> findIntersecting(const Box& box, std::size_t maxCount = SIZE_MAX) const;

private:
  /// The middle node of a range is the root of its subtree, and `bounds` encloses that subtree.
  struct Node {
    Box box;
    Box bounds;
    std::size_t index;
  };
  std::vector<Node> nodes_;
};

}  // namespace gpuhist
