#include "adapters/pipeline/StepLoader.h"

#include <stdexcept>
#include <utility>

namespace gpuhist {
namespace {

/// The proxy columns and summaries of a step take 1 to 2 KiB.
constexpr std::size_t kMaxCachedSteps = 4096;
/// Counts by value, separable grids, and the scans between the range scan and the bin scan cache
/// tables of up to 512 KiB each.
constexpr std::size_t kMaxStepsWithTables = 32;
constexpr std::size_t kScansWithoutTables = 2;

}  // namespace

StepLoader::StepLoader(TimeStepCache& cache, Cache& results, GpuAccelerator& gpu,
                       Communicator& communicator, ReadStep readStep)
    : cache_(cache),
      results_(results),
      gpu_(gpu),
      communicator_(communicator),
      readStep_(std::move(readStep)),
      isCacheReused_(cache.entries.front().checksum.has_value()) {}

InputColumns StepLoader::loadStep(std::size_t index) {
  joinPendingRead();
  unloadStep();
  ++loadCount_;
  index_ = index;
  std::unique_ptr<CachedStep>& cached = cache_.entries[index].step;
  if (cached) {
    isVotePending_ = true;
  } else {
    InputColumns loaded = readAndVerify();
    if (index >= kMaxCachedSteps) {
      return loaded;
    }
    cached = std::make_unique<CachedStep>(std::move(loaded), index < kMaxStepsWithTables);
  }
  step_ = cached.get();
  return step_->getInputColumns();
}

void StepLoader::unloadStep() {
  CachedStep* step = std::exchange(step_, nullptr);
  if (step == nullptr) {
    return;
  }
  step->detach();
  bool& isResident = cache_.entries[index_].isResident;
  const std::uint64_t byteCount = step->getByteCount();
  cache_.residentByteCount -= isResident ? byteCount : 0;
  // The factor 2 leaves device memory for streaming the steps that are not resident.
  isResident = cache_.residentByteCount + 2 * byteCount <= gpu_.getTimeStepMemoryBudget();
  cache_.residentByteCount += isResident ? byteCount : 0;

  const bool hasTables =
      step->hasNarrowAxis() || loadCount_ > kScansWithoutTables * cache_.entries.size();
  for (const ColumnId& column : step->getColumnIds()) {
    if (!isResident) {
      gpu_.evict(column);
    }
    if (hasTables && index_ >= kMaxStepsWithTables) {
      results_.expire(column);
    }
  }
  results_.releaseExpired();
}

InputColumns StepLoader::readAndVerify() {
  InputColumns loaded = readStep_(index_);
  const StepChecksum actual = computeChecksum(loaded.batches);
  std::optional<StepChecksum>& expected = cache_.entries[index_].checksum;
  expected = expected.value_or(actual);
  // A pass on the GPU may combine buffers that were uploaded after different reads.
  if (actual == *expected || (actual.unordered == expected->unordered && gpu_.disable())) {
    return loaded;
  }
  throw std::runtime_error(
      "Input changed between two reads of " + formatTimeStep(cache_.times, index_) + ". " +
      (isCacheReused_ ? "CacheTimeSteps is 1 and the step differs from an earlier update, so the "
                        "cache was cleared."
                      : "Each execution of the input must produce the same tuples, unless BinEdges "
                        "or CustomBinRanges give the bins and no Percentiles are requested."));
}

bool StepLoader::voteOnRead(bool needsValues) {
  isVotePending_ = false;
  std::int64_t noRankNeedsValues = needsValues ? 0 : 1;
  communicator_.allReduce({&noRankNeedsValues, 1}, Operation::Minimum);
  return noRankNeedsValues == 0;
}

void StepLoader::attachValues() {
  if (isVotePending_) {
    voteOnRead(true);
    step_->attach(readAndVerify());
  }
}

void StepLoader::joinPendingRead() {
  if (isVotePending_ && voteOnRead(false)) {
    try {
      readStep_(index_);
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch)
      // This rank has completed its passes, and must reach the collective operation that follows.
    }
  }
}

void StepLoader::allReduce(std::span<std::int64_t> values, Operation operation) {
  joinPendingRead();
  communicator_.allReduce(values, operation);
}

std::vector<std::string> StepLoader::allGather(const std::string& bytes) {
  joinPendingRead();
  return communicator_.allGather(bytes);
}

}  // namespace gpuhist
