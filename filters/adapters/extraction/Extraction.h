#pragma once

#include <vector>

#include "adapters/pipeline/ColumnBuilder.h"
#include "core/backend/Backend.h"

class vtkDataObject;

namespace gpuhist {

/// Returns the VTK type id of the output for `input`, which matches that of Extract Selection.
int getExtractionOutputType(vtkDataObject* input);

/// Fills the empty `output` with the tuples of `input` that `found` lists for each column batch.
void extractTuples(vtkDataObject* input, int association, const BlockSpans& blocks,
                   std::vector<TupleIndices> found, vtkDataObject* output);

}  // namespace gpuhist
