#pragma once

#include "adapters/array/IdList.h"

class vtkDataSet;
class vtkDataSetAttributes;
class vtkGraph;
class vtkHyperTreeGrid;
class vtkUnstructuredGrid;

// Subset extraction for each data type. Ids are strictly increasing, and outputs are initially
// empty.

namespace gpuhist {

/// Copies the tuples `ids` of every array, and adds `ids` as an array named `idsName`.
void copyTuples(vtkDataSetAttributes* input, const IdList& ids, const char* idsName,
                vtkDataSetAttributes* output);

/// Also creates a vertex cell for each point.
void copyPoints(vtkDataSet* input, const IdList& ids, vtkUnstructuredGrid* output);
void copyCells(vtkDataSet* input, const IdList& ids, vtkUnstructuredGrid* output);

/// Copies the trees, and masks every leaf that is not in `leaves`.
void maskUnselectedLeaves(vtkHyperTreeGrid* input, const IdList& leaves, vtkHyperTreeGrid* output);

/// Also copies the edges between the selected vertices.
void copyVertices(vtkGraph* input, const IdList& ids, vtkGraph* output);
/// Also copies the endpoints of the selected edges.
void copyEdges(vtkGraph* input, const IdList& ids, vtkGraph* output);

}  // namespace gpuhist
