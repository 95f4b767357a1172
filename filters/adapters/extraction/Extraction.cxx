#include "adapters/extraction/Extraction.h"

#include <vtkCompositeDataIterator.h>
#include <vtkCompositeDataSet.h>
#include <vtkDataObjectTypes.h>
#include <vtkDataSetAttributes.h>
#include <vtkDirectedGraph.h>
#include <vtkExtractSelection.h>
#include <vtkHyperTreeGrid.h>
#include <vtkSelection.h>
#include <vtkTable.h>
#include <vtkUnstructuredGrid.h>

#include <algorithm>
#include <format>
#include <map>
#include <memory>
#include <utility>

#include "adapters/extraction/Subsets.h"
#include "adapters/geometry/CellReader.h"
#include "adapters/selection/SelectionResolver.h"
#include "core/base/Errors.h"

namespace gpuhist {
namespace {

/// Maps flat block indices to block-local ids. Blocks without selected tuples are omitted.
std::map<unsigned int, IdList> splitByBlock(const BlockSpans& blocks,
                                            std::vector<TupleIndices> found) {
  std::map<unsigned int, IdList> idsByBlock;
  for (std::size_t batch = 0; batch < found.size(); ++batch) {
    const auto tuples = std::make_shared<TupleIndices>(std::move(found[batch]));
    std::int64_t* begin = tuples->data();
    for (const BlockSpan& block : blocks[batch]) {
      const auto first = static_cast<std::int64_t>(block.first);
      std::int64_t* end = std::lower_bound(begin, tuples->data() + tuples->size(),
                                           first + static_cast<std::int64_t>(block.count));
      if (first > 0) {
        std::transform(begin, end, begin, [first](std::int64_t id) { return id - first; });
      }
      if (begin != end) {
        idsByBlock[block.flatIndex] = {begin, end, tuples};
      }
      begin = end;
    }
  }
  return idsByBlock;
}

/// An array can be binned even if it has more tuples than the mesh has elements.
void checkElements(vtkDataObject* input, int association, const IdList& ids) {
  auto* mesh = vtkDataSet::SafeDownCast(input);
  const vtkIdType count = mesh && association == vtkDataObject::POINT
                              ? countStoredPoints(*mesh)
                              : input->GetNumberOfElements(association);
  if ((mesh || vtkGraph::SafeDownCast(input)) && !ids.areAllBelow(count)) {
    throw InvalidArgumentError(
        std::format("Input has {} {}, so tuple {} of its arrays cannot be extracted.", count,
                    getAssociationName(association), ids[ids.size() - 1]));
  }
}

void extractLeaf(vtkDataObject* input, int association, const IdList& ids, vtkDataObject* output) {
  checkElements(input, association, ids);
  if (auto* mesh = vtkDataSet::SafeDownCast(input)) {
    const auto copy =
        association == vtkDataObject::FIELD_ASSOCIATION_POINTS ? copyPoints : copyCells;
    copy(mesh, ids, vtkUnstructuredGrid::SafeDownCast(output));
  } else if (auto* table = vtkTable::SafeDownCast(input)) {
    copyTuples(table->GetRowData(), ids, "vtkOriginalRowIds",
               vtkTable::SafeDownCast(output)->GetRowData());
  } else if (auto* trees = vtkHyperTreeGrid::SafeDownCast(input)) {
    maskUnselectedLeaves(trees, ids, vtkHyperTreeGrid::SafeDownCast(output));
  } else if (auto* graph = vtkGraph::SafeDownCast(input)) {
    const auto copy =
        association == vtkDataObject::FIELD_ASSOCIATION_EDGES ? copyEdges : copyVertices;
    copy(graph, ids, vtkGraph::SafeDownCast(output));
  }
  output->GetFieldData()->PassData(input->GetFieldData());
}

}  // namespace

void copyTuples(vtkDataSetAttributes* input, const IdList& ids, const char* idsName,
                vtkDataSetAttributes* output) {
  for (int index = 0; index < input->GetNumberOfArrays(); ++index) {
    vtkAbstractArray* array = input->GetAbstractArray(index);
    if (!ids.areAllBelow(array->GetNumberOfTuples())) {
      continue;  // The array has too few tuples.
    }
    const int outputIndex = output->AddArray(ids.gatherTuples(array));
    for (int attribute = 0; attribute < vtkDataSetAttributes::NUM_ATTRIBUTES; ++attribute) {
      if (input->GetAbstractAttribute(attribute) == array) {
        output->SetActiveAttribute(outputIndex, attribute);
      }
    }
  }
  output->AddArray(ids.asArray(idsName));
}

int getExtractionOutputType(vtkDataObject* input) {
  if (vtkDataSet::SafeDownCast(input)) {
    return VTK_UNSTRUCTURED_GRID;
  }
  if (vtkGraph::SafeDownCast(input)) {
    return vtkDirectedGraph::SafeDownCast(input) ? VTK_DIRECTED_GRAPH : VTK_UNDIRECTED_GRAPH;
  }
  if (!vtkCompositeDataSet::SafeDownCast(input)) {
    return input->GetDataObjectType();
  }
  // The output type for AMR input depends on the VTK version.
  vtkNew<vtkExtractSelection> extractSelection;
  extractSelection->SetInputDataObject(0, vtk::TakeSmartPointer(input->NewInstance()));
  extractSelection->SetInputDataObject(1, vtkSmartPointer<vtkSelection>::New());
  extractSelection->UpdateDataObject();
  return extractSelection->GetOutputDataObject(0)->GetDataObjectType();
}

void extractTuples(vtkDataObject* input, int association, const BlockSpans& blocks,
                   std::vector<TupleIndices> found, vtkDataObject* output) {
  const std::map<unsigned int, IdList> idsByBlock = splitByBlock(blocks, std::move(found));
  auto* composite = vtkCompositeDataSet::SafeDownCast(input);
  if (!composite) {
    extractLeaf(input, association, idsByBlock.empty() ? IdList() : idsByBlock.begin()->second,
                output);
    return;
  }
  auto* outputBlocks = vtkCompositeDataSet::SafeDownCast(output);
  outputBlocks->CopyStructure(composite);
  outputBlocks->GetFieldData()->PassData(composite->GetFieldData());
  const auto leaf = vtk::TakeSmartPointer(composite->NewIterator());
  for (leaf->InitTraversal(); !leaf->IsDoneWithTraversal(); leaf->GoToNextItem()) {
    if (const auto ids = idsByBlock.find(leaf->GetCurrentFlatIndex()); ids != idsByBlock.end()) {
      vtkDataObject* block = leaf->GetCurrentDataObject();
      const auto outputBlock =
          vtk::TakeSmartPointer(vtkDataObjectTypes::NewDataObject(getExtractionOutputType(block)));
      extractLeaf(block, association, ids->second, outputBlock);
      outputBlocks->SetDataSet(leaf, outputBlock);
    }
  }
}

}  // namespace gpuhist
