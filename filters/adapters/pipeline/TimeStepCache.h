#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "adapters/pipeline/CachedStep.h"
#include "adapters/pipeline/StepChecksum.h"
#include "adapters/pipeline/UpstreamPipeline.h"

namespace gpuhist {

/// Cached results for the input's time steps. The cache lasts for one update, or across updates
/// with `CacheTimeSteps`.
struct TimeStepCache {
  struct Entry {
    std::optional<StepChecksum> checksum;  ///< From the first read.
    std::unique_ptr<CachedStep> step;      ///< Null until read, and beyond `kMaxCachedSteps`.
    bool isResident = false;               ///< Whether its device buffers are retained.
  };

  InputSelection selection;
  std::vector<double> times;
  /// The algorithms' modification time at the start of the last update, and the data's at its end,
  /// because reading the steps modifies the data.
  UpstreamPipeline::ModificationTimes upstreamChanges;
  std::vector<Entry> entries;  ///< One for each of `times`.
  std::uint64_t residentByteCount = 0;
};

}  // namespace gpuhist
