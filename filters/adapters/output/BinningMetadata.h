#pragma once

#include <vector>

#include "adapters/input/InputSelection.h"
#include "core/table/HistogramTable.h"

class vtkFieldData;
class vtkMultiProcessController;

namespace gpuhist {

/// The options that determine the bin of each tuple, as stored in a histogram's field data.
struct BinningMetadata {
  InputSelection selection;
  std::vector<ResolvedAxis> axes;  ///< Without bin centers.
  bool clampOutliers = false;
};

/// Returns field data arrays for the metadata except the edges, which the table already contains.
std::vector<NamedArray> encodeBinningMetadata(const InputSelection& selection,
                                              const std::vector<ResolvedAxis>& axes,
                                              bool clampOutliers);

/// Collective: reads the field data of rank 0. Throws `InvalidArgumentError` if it has no valid
/// metadata.
BinningMetadata readBinningMetadata(vtkFieldData* fields, vtkMultiProcessController* controller);

}  // namespace gpuhist
