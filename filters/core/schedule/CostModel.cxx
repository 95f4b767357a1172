#include "core/schedule/CostModel.h"

#include <utility>

#include "core/base/IntegerMath.h"

namespace gpuhist {
namespace {

std::uint64_t countTableDigits(const BinPass& pass) {
  std::uint64_t digitCount = pass.findMinMax ? 2 : 0;
  for (const SumTerm& term : pass.terms) {
    digitCount += term.bits.digitCount();
  }
  return digitCount * pass.binning.binCount();
}

}  // namespace

// A class spans a factor of 2 in tuples, and of 8 in the size of the table from 512 digits.
Workload::Workload(const Pass& pass, bool isIndexed)
    : kind(pass.getKind()),
      tupleCountClass(bitWidth(pass.getTuples().size())),
      tableSizeClass(bitWidth(countTableDigits(pass.arguments) >> 9U) / 3),
      usesIndex(isIndexed) {}

void WorkloadCosts::addDeviceTime(double seconds, std::uint64_t tupleCount,
                                  std::uint64_t uploadedByteCount) {
  if (uploadedByteCount == 0) {
    residentTimePerTuple.add(seconds / static_cast<double>(tupleCount));
  } else if (residentTimePerTuple.getCount() > 0) {
    const double uploadTime =
        std::max(seconds - residentTimePerTuple.get() * static_cast<double>(tupleCount), 0.0);
    uploadTimePerByte.add(uploadTime / static_cast<double>(uploadedByteCount));
  }
}

bool WorkloadCosts::isDeviceFaster(std::uint64_t tupleCount, double uploadedByteCount) const {
  const double uploadTime = uploadedByteCount > 0 ? uploadTimePerByte.get() * uploadedByteCount : 0;
  return residentTimePerTuple.get() + uploadTime / static_cast<double>(tupleCount) <
         hostTimePerTuple.get();
}

void WorkloadCosts::postponeProbe() {
  timeUntilProbe = std::exchange(retryTime, 2 * retryTime);
}

void UpdateSeries::add(std::uint64_t updateId, double now, double seconds) {
  startTime = updateCount == 0 ? now : startTime;
  updateCount += std::exchange(lastUpdateId, updateId) != updateId ? 1 : 0;
  hostTime += seconds;
}

bool UpdateSeries::isRepeating(double now) const {
  return (updateCount >= kMinLongUpdateCount && hostTime >= kMinSeriesSeconds) ||
         (updateCount >= kMinShortUpdateCount && now - startTime >= kMinSeriesSeconds);
}

void CostModel::reset(Clock clock) {
  clock_ = std::move(clock);
  reuseFactor_ = 1;
  costs_.clear();
  series_.clear();
}

WorkloadCosts CostModel::getCosts(const Workload& workload) {
  const std::lock_guard lock(mutex_);
  return costs_[workload];
}

void CostModel::setCosts(const Workload& workload, const WorkloadCosts& costs) {
  const std::lock_guard lock(mutex_);
  costs_[workload] = costs;
}

UpdateSeries CostModel::addToSeries(const Pass::Kind& kind, std::uint64_t updateId,
                                    double seconds) {
  const std::lock_guard lock(mutex_);
  UpdateSeries& series = series_[kind];
  series.add(updateId, now(), seconds);
  return series;
}

}  // namespace gpuhist
