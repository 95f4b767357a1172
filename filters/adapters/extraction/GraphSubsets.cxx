#include <vtkDataSetAttributes.h>
#include <vtkMutableDirectedGraph.h>
#include <vtkMutableUndirectedGraph.h>
#include <vtkPoints.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "adapters/extraction/Subsets.h"

namespace gpuhist {
namespace {

template <class Builder>
void buildSubgraph(vtkGraph* input, const IdList& vertices, const IdList& edges, vtkGraph* output) {
  const auto getOutputId = [&](vtkIdType vertex) {
    return std::ranges::lower_bound(vertices, vertex) - vertices.begin();
  };
  vtkNew<Builder> builder;
  builder->SetNumberOfVertices(vertices.size());
  for (const vtkIdType edge : edges) {
    builder->AddEdge(getOutputId(input->GetSourceVertex(edge)),
                     getOutputId(input->GetTargetVertex(edge)));
  }
  vtkNew<vtkPoints> points;
  points->SetDataTypeToDouble();
  for (const vtkIdType vertex : vertices) {
    points->InsertNextPoint(input->GetPoint(vertex));
  }
  builder->SetPoints(points);
  output->ShallowCopy(builder);
  copyTuples(input->GetVertexData(), vertices, "vtkOriginalVertexIds", output->GetVertexData());
  copyTuples(input->GetEdgeData(), edges, "vtkOriginalEdgeIds", output->GetEdgeData());
}

void copyGraph(vtkGraph* input, const IdList& vertices, const IdList& edges, vtkGraph* output) {
  if (vtkDirectedGraph::SafeDownCast(input)) {
    buildSubgraph<vtkMutableDirectedGraph>(input, vertices, edges, output);
  } else {
    buildSubgraph<vtkMutableUndirectedGraph>(input, vertices, edges, output);
  }
}

}  // namespace

void copyVertices(vtkGraph* input, const IdList& ids, vtkGraph* output) {
  const auto isSelected = [&](vtkIdType id) { return std::ranges::binary_search(ids, id); };
  std::vector<std::int64_t> edges;
  for (vtkIdType edge = 0; edge < input->GetNumberOfEdges(); ++edge) {
    if (isSelected(input->GetSourceVertex(edge)) && isSelected(input->GetTargetVertex(edge))) {
      edges.push_back(edge);
    }
  }
  copyGraph(input, ids, IdList::fromVector(std::move(edges)), output);
}

void copyEdges(vtkGraph* input, const IdList& ids, vtkGraph* output) {
  std::vector<std::int64_t> vertices;
  for (const vtkIdType edge : ids) {
    vertices.push_back(input->GetSourceVertex(edge));
    vertices.push_back(input->GetTargetVertex(edge));
  }
  std::ranges::sort(vertices);
  vertices.erase(std::unique(vertices.begin(), vertices.end()), vertices.end());
  copyGraph(input, IdList::fromVector(std::move(vertices)), ids, output);
}

}  // namespace gpuhist
