#pragma once

#include "adapters/cache/ObjectCache.h"
#include "adapters/input/InputColumns.h"

class vtkDataObject;
class vtkMultiProcessController;

namespace gpuhist {

/// Builds the columns that `selection` selects from `input`, which may be null or empty and must
/// not change while the columns are read. All callers receive the same column objects while the
/// input and its arrays are unmodified. Collective over `controller`, which is null for a single
/// rank: an `InvalidArgumentError` on one rank is thrown on all ranks.
/// `reader` lives as long as the calling filter.
InputColumns buildInputColumns(ObjectCache& cache, vtkDataObject* input,
                               const InputSelection& selection,
                               vtkMultiProcessController* controller,
                               const std::weak_ptr<const void>& reader = {});

}  // namespace gpuhist
