#pragma once

#include <cstdint>
#include <vector>

#include "adapters/cache/ObjectCache.h"
#include "core/base/ParallelFor.h"

class vtkDataObject;

namespace gpuhist {

constexpr std::size_t kLeavesPerTask = 256;

struct Leaf {
  enum class Kind {
    DataSet,
    HyperTrees,
    Graph,
    Other,     ///< A table, or a data object with only field data.
    Composite  ///< The composite input itself, which may have field data.
  };
  static constexpr int kNoLevel = -1;

  vtkDataObject* data = nullptr;
  Kind kind = Kind::Other;
  unsigned int flatIndex = 0;
  /// The block id, which is equal for all pieces of a block across ranks and partitions.
  std::uint64_t block = 0;
  int level = kNoLevel;  ///< The refinement level in an overlapping AMR.
};

/// Calls `visit(index)` for each of `count` leaves or blocks, in parallel if `count` is large:
/// accessing the VTK objects of a small leaf takes longer than uploading its values.
template <class Visit>
void forEachLeaf(std::size_t count, Visit visit) {
  parallelFor(count, kLeavesPerTask, [&](std::uint64_t index, std::uint64_t end) {
    for (; index < end; ++index) {
      visit(index);
    }
  });
}

/// The leaves of `input`, which may be null, in iterator order, followed by `input` itself if it is
/// composite. `cacheEntry` observes the leaves and their ancestors.
std::vector<Leaf> findLeaves(vtkDataObject* input, ObjectCacheEntry& cacheEntry);

/// The number of points, cells, vertices, edges or rows; of a hyper tree grid, the number of nodes.
std::int64_t getElementCount(vtkDataObject& leaf, int association);

}  // namespace gpuhist
