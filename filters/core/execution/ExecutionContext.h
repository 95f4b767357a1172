#pragma once

#include "core/backend/Backend.h"
#include "core/column/Cache.h"
#include "core/distributed/Communicator.h"

namespace gpuhist {

/// The dependencies of an update. `progress` receives the completed fraction of the whole update.
struct ExecutionContext {
  SampleSource& source;
  Backend& backend;
  Communicator& communicator;
  Cache& cache;  ///< For results that later updates may reuse.
  ProgressCallback progress;
};

}  // namespace gpuhist
