#pragma once

#include <cstdint>
#include <vector>

#include "core/backend/Backend.h"

namespace gpuhist::cpu {

/// Runs passes on the available CPU cores. Small inputs run on the calling thread.
class CpuBackend final : public Backend {
public:
  ColumnSummary summarize(const SummaryPass& pass, const ProgressCallback& progress) override;
  BinAccumulators bin(const BinPass& pass, const ProgressCallback& progress) override;
  TupleIndices find(const BinMapping& binning, const std::vector<std::uint32_t>& selectedBins,
                    const ProgressCallback& progress) override;
};

}  // namespace gpuhist::cpu
