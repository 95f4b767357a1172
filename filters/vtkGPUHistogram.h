#pragma once

#include "vtkGPUSingleAxisFilter.h"

/// Computes the exact histogram of an array or a position, as a table with one row per bin.
class VTKGPUHISTOGRAMFILTERS_EXPORT vtkGPUHistogram : public vtkGPUSingleAxisFilter {
public:
  static vtkGPUHistogram* New();
  vtkTypeMacro(vtkGPUHistogram, vtkGPUSingleAxisFilter);

  /// The percentiles to compute, each from 0 to 100. The exact, weighted results are in the field
  /// data array "percentiles". Default: empty.
  vtkGPUListPropertyMacro(Percentiles, Percentile, double);
  /// Whether the histogram pools all time steps instead of using the current one. Default: off.
  vtkGPUBooleanMacro(AllTimeSteps);

protected:
  vtkGPUHistogram();
  ~vtkGPUHistogram() override = default;
};
