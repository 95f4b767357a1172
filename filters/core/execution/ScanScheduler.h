#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "core/distributed/Collectives.h"
#include "core/execution/CachingPassRunner.h"
#include "core/execution/ExecutionContext.h"

namespace gpuhist {

/// A reduction over all the data that requires one or more scans.
class MultiPassReduction {
public:
  virtual ~MultiPassReduction() = default;
  virtual void visit(const ColumnBatch& batch, CachingPassRunner& passRunner) = 0;
  /// Ends a scan. Returns true if the reduction is complete; the result is the same on all ranks.
  virtual bool finishPass(Collectives& ranks) = 0;
};

using ReductionPtr = std::unique_ptr<MultiPassReduction>;

/// Throws `std::runtime_error` unless `isSame`, which states that a scan is consistent with an
/// earlier one. Each scan reloads the time steps, and a source may be nondeterministic.
void requireUnchangedInput(bool isSame);

/// Iterates over the time steps, with one in memory at a time, and reports progress.
class ScanScheduler {
public:
  ScanScheduler(const ExecutionContext& context, Collectives& ranks);
  ScanScheduler(const ScanScheduler&) = delete;
  ScanScheduler& operator=(const ScanScheduler&) = delete;

  CachingPassRunner& passRunner() { return passRunner_; }
  const std::vector<std::size_t>& allSteps() const { return allSteps_; }

  /// Visits every batch of `steps`, including empty ones. Reserves progress for
  /// `remainingScanCount` further scans.
  void scanSteps(const std::vector<std::size_t>& steps, int remainingScanCount,
                 const std::function<void(const ColumnBatch&)>& visit);
  /// Visits the batches of `step`. `span` is its fraction of the progress of the update.
  void visitStep(std::size_t step, double span,
                 const std::function<void(const ColumnBatch&)>& visit);
  /// Runs the reductions to completion in shared scans. Null entries are ignored.
  void runReductions(std::vector<ReductionPtr> reductions, int remainingScanCount);
  /// Lets `reduction`, which may be null, advance in all later scans of all steps, until it is
  /// complete. There is at most one at a time.
  void startConcurrentReduction(ReductionPtr reduction) { concurrent_ = std::move(reduction); }
  /// Runs the scans that the concurrent reduction still needs.
  void finishConcurrentReduction(int remainingScanCount);

private:
  const std::vector<ColumnBatch>& load(std::size_t step);
  void reportProgress(double batchFraction);

  const ExecutionContext& context_;
  Collectives& ranks_;
  CachingPassRunner passRunner_;
  std::vector<std::size_t> allSteps_;
  ReductionPtr concurrent_;
  std::optional<std::size_t> loadedStep_;
  std::vector<ColumnBatch> batches_;

  /// Progress, as fractions of the update.
  double batchStart_ = 0;
  double batchSpan_ = 0;
  double reported_ = 0;
};

}  // namespace gpuhist
