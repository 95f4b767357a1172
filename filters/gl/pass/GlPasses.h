#pragma once

#include <cstdint>
#include <vector>

#include "core/backend/Backend.h"
#include "gl/dispatch/ColumnStreamer.h"

namespace gpuhist::gl {

// The passes of `Backend`, over the columns that `streamer` uploads.

ColumnSummary runSummaryPass(Device& device, ColumnStreamer& streamer, const SummaryPass& pass);
BinAccumulators runBinPass(Device& device, ColumnStreamer& streamer, const BinPass& pass);
TupleIndices runFindPass(Device& device, ColumnStreamer& streamer, const BinMapping& binning,
                         const std::vector<std::uint32_t>& chosenBins);

}  // namespace gpuhist::gl
