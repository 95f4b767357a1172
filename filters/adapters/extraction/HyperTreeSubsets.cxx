#include <vtkBitArray.h>
#include <vtkCellData.h>
#include <vtkHyperTreeGrid.h>
#include <vtkHyperTreeGridNonOrientedCursor.h>

#include <algorithm>

#include "adapters/extraction/Subsets.h"
#include "core/base/PooledVector.h"

namespace gpuhist {
namespace {

/// Unmasks the ancestors of unmasked leaves. Returns whether the cursor's cell is unmasked.
bool unmaskParents(vtkHyperTreeGridNonOrientedCursor* cursor, vtkBitArray* mask) {
  const vtkIdType cell = cursor->GetGlobalNodeIndex();
  const bool hasChildren = !cursor->IsMasked() && !cursor->IsLeaf();
  for (unsigned char child = 0; hasChildren && child < cursor->GetNumberOfChildren(); ++child) {
    cursor->ToChild(child);
    if (unmaskParents(cursor, mask)) {
      mask->SetValue(cell, 0);
    }
    cursor->ToParent();
  }
  return mask->GetValue(cell) == 0;
}

}  // namespace

void maskUnselectedLeaves(vtkHyperTreeGrid* input, const IdList& leaves, vtkHyperTreeGrid* output) {
  output->ShallowCopy(input);
  const vtkIdType size = std::max(input->GetNumberOfCells(), input->GetGlobalNodeIndexMax() + 1);
  vtkNew<vtkBitArray> mask;
  mask->SetNumberOfTuples(size);
  std::fill_n(mask->GetPointer(0), (size + 7) / 8, 0xFF);
  for (const vtkIdType leaf : leaves) {
    mask->SetValue(leaf, 0);
  }
  vtkHyperTreeGrid::vtkHyperTreeGridIterator trees;
  input->InitializeTreeIterator(trees);
  vtkNew<vtkHyperTreeGridNonOrientedCursor> cursor;
  for (vtkIdType tree = 0; trees.GetNextTree(tree);) {
    input->InitializeNonOrientedCursor(cursor, tree);
    unmaskParents(cursor, mask);
  }
  output->SetMask(mask);

  const IdList cellIds = IdList::fromVector(
      tabulate(size, [](std::size_t cell) { return static_cast<std::int64_t>(cell); }));
  output->GetCellData()->AddArray(cellIds.asArray("vtkOriginalCellIds"));
}

}  // namespace gpuhist
