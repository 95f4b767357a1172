#include "core/execution/ScanScheduler.h"

#include <algorithm>
#include <numeric>
#include <stdexcept>
#include <utility>

namespace gpuhist {

void requireUnchangedInput(bool isSame) {
  if (!isSame) {
    throw std::runtime_error("The input changed between the scans of a quantile computation.");
  }
}

ScanScheduler::ScanScheduler(const ExecutionContext& context, Collectives& ranks)
    : context_(context),
      ranks_(ranks),
      passRunner_(context, [this](double fraction) { reportProgress(fraction); }),
      allSteps_(context.source.stepCount()) {
  std::iota(allSteps_.begin(), allSteps_.end(), std::size_t{0});
}

void ScanScheduler::scanSteps(const std::vector<std::size_t>& steps, int remainingScanCount,
                              const std::function<void(const ColumnBatch&)>& visit) {
  MultiPassReduction* concurrent = &steps == &allSteps_ ? concurrent_.get() : nullptr;
  const double scanSpan =
      (1 - batchStart_) / (1 + std::max(remainingScanCount, concurrent ? 1 : 0));
  for (const std::size_t step : steps) {
    visitStep(step, scanSpan / static_cast<double>(steps.size()), [&](const ColumnBatch& batch) {
      visit(batch);
      if (concurrent != nullptr && batch.tuples.size() > 0) {
        concurrent->visit(batch, passRunner_);
      }
    });
    if (allSteps_.size() > 1) {
      reportProgress(0);
    }
  }
  if (concurrent != nullptr && concurrent->finishPass(ranks_)) {
    concurrent_.reset();
  }
}

void ScanScheduler::finishConcurrentReduction(int remainingScanCount) {
  while (concurrent_) {
    scanSteps(allSteps_, remainingScanCount, [](const ColumnBatch& /*batch*/) {});
  }
  if (remainingScanCount == 0 && std::exchange(batchStart_, 1) < 1) {
    reportProgress(0);  // The last scan reserved progress for another.
  }
}

void ScanScheduler::visitStep(std::size_t step, double span,
                              const std::function<void(const ColumnBatch&)>& visit) {
  const double end = batchStart_ + span;
  const std::vector<ColumnBatch>& batches = load(step);
  for (const ColumnBatch& batch : batches) {
    batchSpan_ = span / static_cast<double>(batches.size());
    visit(batch);
    batchStart_ += batchSpan_;
  }
  batchStart_ = end;
}

void ScanScheduler::runReductions(std::vector<ReductionPtr> reductions, int remainingScanCount) {
  std::erase(reductions, nullptr);
  while (!reductions.empty()) {
    scanSteps(allSteps_, remainingScanCount, [&](const ColumnBatch& batch) {
      for (const ReductionPtr& reduction : reductions) {
        if (batch.tuples.size() > 0) {
          reduction->visit(batch, passRunner_);
        }
      }
    });
    for (ReductionPtr& reduction : reductions) {
      if (reduction->finishPass(ranks_)) {
        reduction.reset();
      }
    }
    std::erase(reductions, nullptr);
  }
}

const std::vector<ColumnBatch>& ScanScheduler::load(std::size_t step) {
  if (loadedStep_ != step) {
    batches_.clear();
    ranks_.checkRemoteErrors();
    batches_ = context_.source.load(step);
    loadedStep_ = step;
  }
  return batches_;
}

// A batch may need several passes, each of which reports progress from zero.
void ScanScheduler::reportProgress(double batchFraction) {
  reported_ = std::clamp(batchStart_ + batchSpan_ * batchFraction, reported_, 1.0);
  if (context_.progress) {
    context_.progress(reported_);
  }
}

}  // namespace gpuhist
