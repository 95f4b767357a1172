#pragma once

#include "vtkGPUSingleAxisFilter.h"

class vtkRectilinearGrid;

/// Computes one histogram per time step, with common edges. The table (output 0) starts with the
/// column "time" and lists the steps consecutively.
class VTKGPUHISTOGRAMFILTERS_EXPORT vtkGPUHistogramOverTime : public vtkGPUSingleAxisFilter {
public:
  static vtkGPUHistogramOverTime* New();
  vtkTypeMacro(vtkGPUHistogramOverTime, vtkGPUSingleAxisFilter);

  /// Returns output 1, a grid with time along X and the bins along Y.
  vtkRectilinearGrid* GetGrid();

protected:
  vtkGPUHistogramOverTime();
  ~vtkGPUHistogramOverTime() override = default;
};
