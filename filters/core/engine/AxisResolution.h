#pragma once

#include <vector>

#include "core/engine/AxisBuilder.h"
#include "core/execution/ScanScheduler.h"

namespace gpuhist {

/// Computes the data-dependent inputs of `builders`. It also starts the concurrent reduction of
/// `scheduler` that writes the requested `percentiles`.
void resolveAxes(const HistogramOptions& options, std::vector<AxisBuilder>& builders,
                 ScanScheduler& scheduler, std::vector<double>& percentiles);

}  // namespace gpuhist
