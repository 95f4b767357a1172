#pragma once

#include <functional>

#include "Cases.h"
#include "Inputs.h"
#include "vtkGPUHistogram.h"
#include "vtkGPUJointHistogram.h"

namespace gpuhist::bench {

using Histogram = vtkSmartPointer<vtkGPUHistogram>;
using JointHistogram = vtkSmartPointer<vtkGPUJointHistogram>;

/// Creates a filter with 256 bins of the array "x" and an automatic range.
Histogram makeHistogram(const Input& input, int device = vtkGPUFilter::DEVICE_OPENGL);
/// Creates a filter of "x" and "y" with `axisBinCount` bins on each axis.
JointHistogram makeJointHistogram(const Input& input, int axisBinCount,
                                  int device = vtkGPUFilter::DEVICE_OPENGL);

// The filter cases are checked against the same filter on the other device.

/// Updates after calling `change` with 1 and 0 alternately. Any upload fails the check.
BenchmarkCase makePropertyChangeCase(const vtkSmartPointer<vtkGPUBinningFilter>& filter,
                                     const std::function<void(int)>& change);
/// Updates after a change of the bin count.
BenchmarkCase makeBinCountChangeCase(const Histogram& filter);
BenchmarkCase makeBinCountChangeCase(const JointHistogram& filter);
/// Changes the bin count until the filter uses an index, and then like `makeBinCountChangeCase`.
/// The label reports the number of updates before that, and the time that they spent on the index.
BenchmarkCase makeIndexedCase(const Histogram& filter);

/// Updates after modifying the input. The label reports the time of the first update and its
/// increase in peak memory.
BenchmarkCase makeModifiedInputCase(const vtkSmartPointer<vtkGPUBinningFilter>& filter);

/// `vtkExtractHistogram` on new data, with 256 bins of "x"; only its total is checked.
BenchmarkCase makeVtkBaselineCase(const Input& input);

/// `vtkGPUExtractBins` of one bin out of 100, alternating between two bins.
BenchmarkCase makeExtractionCase(const Input& input);

}  // namespace gpuhist::bench
