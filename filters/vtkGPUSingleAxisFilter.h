#pragma once

#include "vtkGPUBinningFilter.h"

/// Base class with the properties common to vtkGPUHistogram and vtkGPUHistogramOverTime.
class VTKGPUHISTOGRAMFILTERS_EXPORT vtkGPUSingleAxisFilter : public vtkGPUBinningFilter {
public:
  vtkTypeMacro(vtkGPUSingleAxisFilter, vtkGPUBinningFilter);

  enum Accumulations { ACCUMULATION_NONE, ACCUMULATION_ASCENDING, ACCUMULATION_DESCENDING };

  /// The array to bin. An empty name selects the active scalars. Default: the active point scalars.
  vtkGPUArrayMacro(SelectInputArray, X_ARRAY);
  /// The properties of the axis, without a prefix; see vtkGPUAxisMacro.
  vtkGPUAxisMacro();
  /// Whether the first and the last bin are centered on the bounds of the range. Has no effect on a
  /// single bin. Default: off.
  vtkGPUBooleanMacro(CenterBinsAroundMinAndMax);
  /// Whether the table has the total and the average of every other numeric array, except the ghost
  /// array. Default: off.
  vtkGPUBooleanMacro(CalculateAverages);
  /// One of Accumulations: the direction of the cumulative sum in the column "bin_accumulation".
  /// Default: ACCUMULATION_NONE, which omits the column.
  vtkGPUPropertyMacro(Accumulation, int);

protected:
  ~vtkGPUSingleAxisFilter() override = default;

#ifndef __VTK_WRAP__
  explicit vtkGPUSingleAxisFilter(gpuhist::HistogramKind kind) : vtkGPUBinningFilter(kind) {}
#endif
};
