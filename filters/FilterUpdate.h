#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "ProcessSession.h"
#include "adapters/distributed/ControllerCommunicator.h"
#include "adapters/pipeline/ColumnBuilder.h"
#include "adapters/pipeline/StepLoader.h"
#include "adapters/pipeline/UpstreamPipeline.h"
#include "core/engine/Engine.h"
#include "runtime/UpdateBackend.h"

class vtkGPUFilter;
class vtkInformation;

namespace gpuhist {

/// What a filter retains between its updates.
struct FilterState {
  std::shared_ptr<TimeStepCache> timeSteps;  ///< The filter may reset it at any time.
};

/// One update of a filter: connects its input, device and communicator to the engine.
class FilterUpdate final : private SampleSource {
public:
  FilterUpdate(VtkSession& session, vtkGPUFilter& filter, vtkInformation* input,
               std::shared_ptr<FilterState> state);

  /// Returns the execution context with which the engine reads `selection` at the current time.
  ExecutionContext makeExecutionContext(InputSelection selection);
  /// Computes the histogram of `selection` at `times`, or at the current time if `times` is empty.
  /// With `cachesTimeSteps`, the time step cache of the previous update is reused if it is valid,
  /// and saved for the next update.
  Histogram runHistogram(const HistogramOptions& options, InputSelection selection,
                         std::vector<double> times, bool cachesTimeSteps);

  UpstreamPipeline& upstream() { return upstream_; }
  /// How and where the last pass ran, for the field data.
  ExecutionReport getReport() const { return devices_.getReport(); }
  /// The columns of the most recently loaded time step.
  const InputColumns& getInputColumns() const { return inputColumns_; }
  /// The input selection with its array names and associations resolved.
  const InputSelection& resolved() const { return resolved_; }
  /// Returns the missing-array warnings of the time step that has the fewest, since an array may be
  /// absent at some steps, followed by each distinct warning about skipped tuples at any step.
  std::vector<std::string> getWarnings() const;
  /// Only rank 0 writes the histogram outputs.
  bool isFirstRank() const { return communicator_.rank() == 0; }

private:
  std::size_t stepCount() const override;
  bool hasResidentSteps() const override { return cache_ && cache_->residentByteCount > 0; }
  std::vector<ColumnBatch> load(std::size_t scanPosition) override;
  std::shared_ptr<TimeStepCache> takeOrCreateCache(bool cachesTimeSteps);
  InputColumns readStep(std::size_t step);
  void recordWarnings(std::size_t step);
  void reportProgress(double fraction);

  VtkSession& session_;
  vtkGPUFilter& filter_;
  UpstreamPipeline upstream_;
  ControllerCommunicator communicator_;
  UpdateBackend devices_;
  InputSelection selection_;
  std::vector<double> times_;
  std::size_t firstStep_ = 0;  ///< The index in `times_` at which each scan starts.
  bool hasReadStep_ = false;
  std::shared_ptr<FilterState> state_;
  std::shared_ptr<TimeStepCache> cache_;
  std::optional<StepLoader> loader_;  ///< Set if a step may be loaded more than once.
  InputColumns inputColumns_;
  InputSelection resolved_;
  std::vector<std::string> warnings_;
  std::optional<std::size_t> resolvedStep_;  ///< The source of `resolved_` and `warnings_`.
  std::vector<std::string> skippedWarnings_;
  double reportedProgress_ = 0;
};

}  // namespace gpuhist
