#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "adapters/pipeline/TimeStepCache.h"
#include "core/column/Cache.h"
#include "core/distributed/Communicator.h"
#include "runtime/GpuAccelerator.h"

namespace gpuhist {

/// Loads the time steps of one update through a `TimeStepCache`. The engine must use the loader as
/// its `Communicator`, and call `attachValues` before it reads a column.
///
/// A cached step is read again on demand, when a pass needs values that are not on the device. The
/// new data must have the checksum of the first read, so all scans see the same tuples.
///
/// Reading is collective. After loading a cached step, each rank votes once on whether to read it:
/// true at its first cache miss, or otherwise false before its next collective operation.
class StepLoader final : public Communicator {
public:
  /// Executes the input for the step with the given index, on all ranks.
  using ReadStep = std::function<InputColumns(std::size_t)>;

  /// `cache` must be in the same state on every rank.
  StepLoader(TimeStepCache& cache, Cache& results, GpuAccelerator& gpu, Communicator& communicator,
             ReadStep readStep);
  ~StepLoader() override { unloadStep(); }
  StepLoader(const StepLoader&) = delete;
  StepLoader& operator=(const StepLoader&) = delete;

  /// The result is valid until the next call.
  InputColumns loadStep(std::size_t index);
  /// Makes the columns of the loaded step readable.
  void attachValues();

  int rank() const override { return communicator_.rank(); }
  int rankCount() const override { return communicator_.rankCount(); }
  void allReduce(std::span<std::int64_t> values, Operation operation) override;
  std::vector<std::string> allGather(const std::string& bytes) override;

private:
  void unloadStep();
  InputColumns readAndVerify();
  void joinPendingRead();
  bool voteOnRead(bool needsValues);

  TimeStepCache& cache_;
  Cache& results_;
  GpuAccelerator& gpu_;
  Communicator& communicator_;
  ReadStep readStep_;
  bool isCacheReused_;
  std::size_t loadCount_ = 0;
  std::size_t index_ = 0;
  CachedStep* step_ = nullptr;
  bool isVotePending_ = false;  ///< If true, `step_` is detached.
};

}  // namespace gpuhist
