#pragma once

#include "vtkGPUBinningFilter.h"

class vtkRectilinearGrid;

/// Computes the exact histogram over two or three axes: a table with one row per bin, X varying
/// fastest, and a grid with one cell per bin in the same order.
class VTKGPUHISTOGRAMFILTERS_EXPORT vtkGPUJointHistogram : public vtkGPUBinningFilter {
public:
  static vtkGPUJointHistogram* New();
  vtkTypeMacro(vtkGPUJointHistogram, vtkGPUBinningFilter);

  /// The number of axes: 2 or 3. Default: 2.
  vtkGPUPropertyMacro(Dimensions, int);
  /// The array and the properties of each axis; see vtkGPUAxisMacro. All axes must have the same
  /// association, and an empty name selects the active scalars. Default: the active point scalars.
  vtkGPUArrayMacro(XArray, X_ARRAY);
  vtkGPUAxisMacro(X);
  vtkGPUArrayMacro(YArray, Y_ARRAY);
  vtkGPUAxisMacro(Y);
  vtkGPUArrayMacro(ZArray, Z_ARRAY);
  vtkGPUAxisMacro(Z);
  /// Whether the histogram pools all time steps instead of using the current one. Default: off.
  vtkGPUBooleanMacro(AllTimeSteps);

  /// Returns output 1, whose cell arrays are "bin_values" and the statistics. Its coordinates are
  /// for display; the bin edges are in the field data.
  vtkRectilinearGrid* GetGrid();

protected:
  vtkGPUJointHistogram();
  ~vtkGPUJointHistogram() override = default;
};
