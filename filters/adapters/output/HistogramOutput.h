#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "adapters/input/InputSelection.h"
#include "core/axis/HistogramOptions.h"
#include "core/statistics/Histogram.h"
#include "runtime/ExecutionReport.h"

class vtkRectilinearGrid;
class vtkTable;

namespace gpuhist {

/// The contents of a histogram filter's outputs.
struct HistogramOutput {
  HistogramOptions options;
  InputSelection selection;  ///< With resolved array names.
  Histogram histogram;
  ExecutionReport execution;
};

/// The number of cells in each direction of the grid.
std::vector<int> getGridCellCounts(const HistogramOutput& result);

/// Fills the empty table and, unless it is null, the empty grid.
void writeOutputs(HistogramOutput result, vtkTable* table, vtkRectilinearGrid* grid);

}  // namespace gpuhist
