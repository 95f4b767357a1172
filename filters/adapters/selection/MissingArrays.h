#pragma once

#include "adapters/selection/BlockSelection.h"

namespace gpuhist {

/// Adds to `selectedBlocks` one warning for each selected array that is missing from all leaves,
/// and for a weight or mask array that is missing from any block. Throws `InvalidArgumentError` if
/// a weight, mask or statistic array exists only with an association from which it is not
/// converted. Collective.
void reportMissingArrays(const InputSelection& resolved, SelectedBlocks& selectedBlocks,
                         InputCache& inputCache, Collectives& ranks);

}  // namespace gpuhist
