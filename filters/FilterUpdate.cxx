#include "FilterUpdate.h"

#include <algorithm>
#include <format>
#include <utility>

#include "core/base/Errors.h"
#include "core/distributed/Collectives.h"
#include "vtkGPUFilter.h"

namespace gpuhist {
namespace {

/// Each progress event repaints the GUI and switches its OpenGL context.
constexpr double kMinProgressIncrement = 0.01;

/// Whether a source may select `times[step]` for a request of `time`.
bool isAdjacentStep(const std::vector<double>& times, std::size_t step, double time) {
  return (step == 0 || times[step - 1] < time) &&
         (step + 1 == times.size() || time < times[step + 1]);
}

bool hasTuples(const InputColumns& inputColumns) {
  return std::ranges::any_of(inputColumns.batches,
                             [](const ColumnBatch& batch) { return batch.tuples.size() > 0; });
}

}  // namespace

FilterUpdate::FilterUpdate(VtkSession& session, vtkGPUFilter& filter, vtkInformation* input,
                           std::shared_ptr<FilterState> state)
    : session_(session),
      filter_(filter),
      upstream_(input),
      communicator_(filter.GetController()),
      devices_(session, {.preference = static_cast<DevicePreference>(filter.GetDevice()),
                         .deviceMemoryLimit = filter.GetDeviceMemoryLimit(),
                         .hostMemoryLimit = filter.GetHostMemoryLimit(),
                         .findHostDevice = session.windows.makeFinder(filter.GetRenderWindow()),
                         .rank = communicator_.rank(),
                         .rankCount = communicator_.rankCount()}),
      state_(std::move(state)) {}

ExecutionContext FilterUpdate::makeExecutionContext(InputSelection selection) {
  selection_ = std::move(selection);
  return {*this, devices_.getBackend(), communicator_, session_.results,
          [this](double fraction) { reportProgress(fraction); }};
}

Histogram FilterUpdate::runHistogram(const HistogramOptions& options, InputSelection selection,
                                     std::vector<double> times, bool cachesTimeSteps) {
  const ExecutionContext uncached = makeExecutionContext(std::move(selection));
  times_ = std::move(times);
  if (options.grouping.isPooled() && !times_.empty()) {
    // Scans end at the input's current step, so that restoring its time takes no further read.
    firstStep_ = (std::ranges::upper_bound(times_, upstream_.getInitialTime()) - times_.begin()) %
                 times_.size();
  }
  if (times_.size() < 2 || (!cachesTimeSteps && isSingleScan(options))) {
    state_->timeSteps.reset();
    return computeHistogram(options, uncached);
  }
  cache_ = takeOrCreateCache(cachesTimeSteps);
  const vtkMTimeType filterTime = filter_.GetMTime();
  loader_.emplace(*cache_, session_.results, devices_.getGpu(), communicator_,
                  [this](std::size_t step) { return readStep(step); });
  devices_.getBackend().setColumnLoader([this] { loader_->attachValues(); });
  Histogram histogram = computeHistogram(
      options, {*this, devices_.getBackend(), *loader_, uncached.cache, uncached.progress});
  loader_.reset();
  upstream_.restoreInitialTime();
  if (cachesTimeSteps && filter_.GetMTime() == filterTime) {
    cache_->upstreamChanges.dataTime = upstream_.getModificationTimes().dataTime;
    state_->timeSteps = cache_;
  }
  return histogram;
}

std::shared_ptr<TimeStepCache> FilterUpdate::takeOrCreateCache(bool cachesTimeSteps) {
  std::shared_ptr<TimeStepCache> cache = std::exchange(state_->timeSteps, nullptr);
  const UpstreamPipeline::ModificationTimes changes = upstream_.getModificationTimes();
  const bool isValid = cachesTimeSteps && cache && cache->upstreamChanges == changes &&
                       cache->times == times_ && isSameSelection(cache->selection, selection_);
  if (Collectives(communicator_).any(!isValid)) {
    cache = std::make_shared<TimeStepCache>(
        TimeStepCache{.selection = selection_,
                      .times = times_,
                      .upstreamChanges = changes,
                      .entries = std::vector<TimeStepCache::Entry>(times_.size())});
  }
  return cache;
}

std::size_t FilterUpdate::stepCount() const {
  return std::max<std::size_t>(times_.size(), 1);
}

std::vector<ColumnBatch> FilterUpdate::load(std::size_t scanPosition) {
  const std::size_t step = (firstStep_ + scanPosition) % stepCount();
  inputColumns_ = {};
  inputColumns_ = loader_ ? loader_->loadStep(step) : readStep(step);
  // Here the engine reports an error to all ranks, after the collective operations of loading.
  devices_.validate();
  recordWarnings(step);
  return inputColumns_.batches;
}

InputColumns FilterUpdate::readStep(std::size_t step) {
  // The input does not re-execute for its current step, whose file may have been rewritten.
  if (!std::exchange(hasReadStep_, true) && times_.size() > 1 &&
      isAdjacentStep(times_, step, upstream_.getInitialTime())) {
    upstream_.updateToTime(times_[(step + 1) % times_.size()]);
  }
  const bool isRead = times_.empty() || upstream_.updateToTime(times_[step]);
  // `buildInputColumns` is collective, so a read failure is thrown only after it.
  InputColumns inputColumns =
      buildInputColumns(session_.objects, isRead ? upstream_.data() : nullptr, selection_,
                        filter_.GetController(), state_);
  if (filter_.GetAbortExecute() || upstream_.wasAborted()) {
    throw CancelledError();
  }
  if (!isRead) {
    throw std::runtime_error(
        std::format("Input could not be updated to {}.", formatTimeStep(times_, step)));
  }
  // A serial source executes on the first rank only, so empty data elsewhere has no valid time.
  if (const std::optional<std::size_t> actual = upstream_.findDataTimeStep(times_);
      actual && times_[*actual] != times_[step] && (isFirstRank() || hasTuples(inputColumns))) {
    throw std::runtime_error(std::format("Input produced {} instead of {}.",
                                         formatTimeStep(times_, *actual),
                                         formatTimeStep(times_, step)));
  }
  return inputColumns;
}

void FilterUpdate::recordWarnings(std::size_t step) {
  if (!resolvedStep_ || std::pair(inputColumns_.warnings.size(), step) <
                            std::pair(warnings_.size(), *resolvedStep_)) {
    resolvedStep_ = step;
    warnings_ = inputColumns_.warnings;
    resolved_ = inputColumns_.resolved;
  }
  for (const std::string& warning : inputColumns_.skippedWarnings) {
    if (std::ranges::find(skippedWarnings_, warning) == skippedWarnings_.end()) {
      skippedWarnings_.push_back(warning);
    }
  }
}

std::vector<std::string> FilterUpdate::getWarnings() const {
  std::vector<std::string> warnings = warnings_;
  warnings.insert(warnings.end(), skippedWarnings_.begin(), skippedWarnings_.end());
  return warnings;
}

void FilterUpdate::reportProgress(double fraction) {
  if (fraction >= reportedProgress_ + kMinProgressIncrement && fraction < 1) {
    reportedProgress_ = fraction;
    filter_.UpdateProgress(fraction);
  }
  if (filter_.GetAbortExecute()) {
    throw CancelledError();
  }
}

}  // namespace gpuhist
