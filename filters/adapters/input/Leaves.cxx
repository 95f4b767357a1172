#include "adapters/input/Leaves.h"

#include <vtkDataSet.h>
#include <vtkGraph.h>
#include <vtkHyperTreeGrid.h>
#include <vtkMultiBlockDataSet.h>
#include <vtkOverlappingAMR.h>
#include <vtkPartitionedDataSet.h>
#include <vtkPartitionedDataSetCollection.h>
#include <vtkSmartPointer.h>

#include <utility>

#include "core/base/Hash.h"

#if __has_include(<vtkUniformGridAMRIterator.h>)
#include <vtkUniformGridAMRIterator.h>
using LevelIterator = vtkUniformGridAMRIterator;
#else
#include <vtkUniformGridAMRDataIterator.h>
using LevelIterator = vtkUniformGridAMRDataIterator;
#endif

namespace gpuhist {
namespace {

Leaf::Kind getLeafKind(vtkDataObject* data) {
  if (vtkDataSet::SafeDownCast(data) != nullptr) {
    return Leaf::Kind::DataSet;
  }
  if (vtkCompositeDataSet::SafeDownCast(data) != nullptr) {
    return Leaf::Kind::Composite;
  }
  if (vtkHyperTreeGrid::SafeDownCast(data) != nullptr) {
    return Leaf::Kind::HyperTrees;
  }
  return vtkGraph::SafeDownCast(data) != nullptr ? Leaf::Kind::Graph : Leaf::Kind::Other;
}

/// Replaces VTK's iterators, which do not distinguish partitions from blocks, and take longer per
/// block than binning a small block.
class LeafCollector {
public:
  explicit LeafCollector(ObjectCacheEntry& cacheEntry) : cacheEntry_(cacheEntry) {}

  // NOLINTNEXTLINE(misc-no-recursion): bounded by the tree depth.
  void visit(vtkDataObject* node, std::uint64_t block) {
    const unsigned int flatIndex = nextIndex_++;
    if (node == nullptr) {
      return;
    }
    if (const Leaf::Kind kind = getLeafKind(node); kind != Leaf::Kind::Composite) {
      leaves_.push_back({node, kind, flatIndex, block});
      return;
    }
    cacheEntry_.observe(node);
    if (auto* amr = vtkUniformGridAMR::SafeDownCast(node)) {
      visitLevels(*amr, flatIndex, block);
    } else if (auto* blocks = vtkMultiBlockDataSet::SafeDownCast(node)) {
      for (unsigned int i = 0, count = blocks->GetNumberOfBlocks(); i < count; ++i) {
        visit(blocks->GetBlock(i), combineHash(block, i));
      }
    } else if (auto* collection = vtkPartitionedDataSetCollection::SafeDownCast(node)) {
      for (unsigned int i = 0, count = collection->GetNumberOfPartitionedDataSets(); i < count;
           ++i) {
        visit(collection->GetPartitionedDataSet(i), combineHash(block, i));
      }
    } else if (auto* pieces = vtkPartitionedDataSet::SafeDownCast(node)) {
      for (unsigned int i = 0, count = pieces->GetNumberOfPartitions(); i < count; ++i) {
        visit(pieces->GetPartitionAsDataObject(i), block);
      }
    }
  }

  std::vector<Leaf> takeLeaves() { return std::move(leaves_); }

private:
  void visitLevels(vtkUniformGridAMR& amr, unsigned int firstIndex, std::uint64_t block) {
    const bool isOverlapping = vtkOverlappingAMR::SafeDownCast(&amr) != nullptr;
    const auto iterator = vtk::TakeSmartPointer(amr.NewIterator());
    auto* levelIterator = isOverlapping ? LevelIterator::SafeDownCast(iterator) : nullptr;
    for (iterator->InitTraversal(); iterator->IsDoneWithTraversal() == 0;
         iterator->GoToNextItem()) {
      const unsigned int index = iterator->GetCurrentFlatIndex();
      leaves_.push_back({iterator->GetCurrentDataObject(), Leaf::Kind::DataSet, firstIndex + index,
                         combineHash(block, index),
                         levelIterator != nullptr
                             ? static_cast<int>(levelIterator->GetCurrentLevel())
                             : Leaf::kNoLevel});
    }
  }

  ObjectCacheEntry& cacheEntry_;
  unsigned int nextIndex_ = 0;
  std::vector<Leaf> leaves_;
};

}  // namespace

std::vector<Leaf> findLeaves(vtkDataObject* input, ObjectCacheEntry& cacheEntry) {
  LeafCollector collector(cacheEntry);
  collector.visit(input, 0);
  std::vector<Leaf> leaves = collector.takeLeaves();
  forEachLeaf(leaves.size(), [&](std::size_t index) { cacheEntry.observe(leaves[index].data); });
  if (getLeafKind(input) == Leaf::Kind::Composite) {
    leaves.push_back({input, Leaf::Kind::Composite});
  }
  return leaves;
}

std::int64_t getElementCount(vtkDataObject& leaf, int association) {
  const vtkIdType count = leaf.GetNumberOfElements(association);
  // A hyper tree grid returns the length of its first array, which is 0 if it has no arrays.
  auto* treeGrid = count == 0 && association == vtkDataObject::CELL
                       ? vtkHyperTreeGrid::SafeDownCast(&leaf)
                       : nullptr;
  return treeGrid != nullptr && treeGrid->GetNumberOfNonEmptyTrees() > 0
             ? treeGrid->GetGlobalNodeIndexMax() + 1
             : count;
}

}  // namespace gpuhist
