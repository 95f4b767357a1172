#include "core/geometry/Boxes.h"

#include <algorithm>
#include <utility>

namespace gpuhist {
namespace {

/// Calls `visit(first, middle, last)` on [0, size) and, while it returns true, on both halves.
template <class Visit>
void traverseSubtrees(std::size_t size, Visit visit) {
  std::vector<std::pair<std::ptrdiff_t, std::ptrdiff_t>> ranges{{0, size}};
  while (!ranges.empty()) {
    const auto [first, last] = ranges.back();
    ranges.pop_back();
    const std::ptrdiff_t middle = first + (last - first) / 2;
    if (first < last && visit(first, middle, last)) {
      ranges.emplace_back(first, middle);
      ranges.emplace_back(middle + 1, last);
    }
  }
}

}  // namespace

GridSize getPointCounts(const IndexBox& extent) {
  GridSize counts{};
  for (std::size_t axis = 0; axis < 3 && !extent.isEmpty(); ++axis) {
    counts[axis] = extent.high[axis] - extent.low[axis];
  }
  return counts;
}

GridSize getCellCounts(const IndexBox& extent) {
  GridSize counts = getPointCounts(extent);
  for (std::int64_t& count : counts) {
    count -= count > 1 ? 1 : 0;
  }
  return counts;
}

BoxTree::BoxTree(const std::vector<Box>& boxes) {
  for (std::size_t i = 0; i < boxes.size(); ++i) {
    if (boxes[i].intersects(boxes[i])) {
      nodes_.push_back({boxes[i], {}, i});
    }
  }
  traverseSubtrees(
      nodes_.size(), [this](std::ptrdiff_t first, std::ptrdiff_t middle, std::ptrdiff_t last) {
        Box bounds;
        Box corners;
        for (std::ptrdiff_t i = first; i < last; ++i) {
          bounds.expandToContain(nodes_[i].box);
          corners.expandToContain({nodes_[i].box.low, nodes_[i].box.low});
        }
        const auto getSpread = [&](int axis) { return corners.high[axis] - corners.low[axis]; };
        const int splitAxis =
            std::max({0, 1, 2}, [&](int a, int b) { return getSpread(a) < getSpread(b); });
        std::nth_element(nodes_.begin() + first, nodes_.begin() + middle, nodes_.begin() + last,
                         [splitAxis](const Node& a, const Node& b) {
                           return a.box.low[splitAxis] < b.box.low[splitAxis];
                         });
        nodes_[middle].bounds = bounds;
        return true;
      });
}

std::vector<std::size_t> BoxTree::findIntersecting(const Box& box, std::size_t maxCount) const {
  std::vector<std::size_t> found;
  traverseSubtrees(nodes_.size(), [&](std::ptrdiff_t, std::ptrdiff_t middle, std::ptrdiff_t) {
    if (found.size() == maxCount) {
      return false;
    }
    const Node& node = nodes_[middle];
    if (node.box.intersects(box)) {
      found.push_back(node.index);
    }
    return node.bounds.intersects(box);
  });
  return found;
}

}  // namespace gpuhist
