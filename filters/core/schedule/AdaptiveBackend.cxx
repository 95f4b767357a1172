#include "core/schedule/AdaptiveBackend.h"

#include <algorithm>
#include <format>
#include <utility>

#include "core/base/Errors.h"

namespace gpuhist {
namespace {

constexpr double kProgressIntervalSeconds = 0.2;

struct ColumnUseKey {
  struct Value {
    std::uint64_t firstUpdateId;
    std::atomic<double> seconds = 0;
    std::atomic<int> passCount = 0;
  };
  bool operator==(const ColumnUseKey&) const = default;
};

BitRange getWeightBits(const Pass& pass) {
  return pass.getTuples().weight ? pass.arguments.terms.front().bits : BitRange{};
}

}  // namespace

AdaptiveBackend::AdaptiveBackend(DevicePreference preference, Resources resources)
    : preference_(preference),
      resources_(std::move(resources)),
      deviceId_(preference == DevicePreference::CPU ? kCpuDeviceId : kAutoDeviceId),
      updateId_(resources_.costs.createUpdateId()),
      startTime_(resources_.costs.now()) {}

AdaptiveBackend::~AdaptiveBackend() {
  if (distinctByteCount_ > 0) {
    resources_.costs.setReuseFactor(static_cast<double>(readByteCount_) /
                                    static_cast<double>(distinctByteCount_));
  }
}

void AdaptiveBackend::validate() {
  if (preference_ < DevicePreference::Auto || preference_ > DevicePreference::CPU) {
    throw InvalidArgumentError(
        std::format("Device is {}, but must be 0 (Auto), 1 (OpenGL) or 2 (CPU).",
                    std::to_underlying(preference_)));
  }
  if (preference_ == DevicePreference::OpenGL && method_ != Method::DeviceScan) {
    deviceId_ = resources_.accelerator.require();
    method_ = Method::DeviceScan;
  }
}

void AdaptiveBackend::loadColumns() const {
  if (loadColumns_) {
    loadColumns_();
  }
}

std::expected<PassResult, Prerequisites> AdaptiveBackend::runOnDevice(
    const Pass& pass, const ProgressCallback& progress) {
  Prerequisites allowed{.compilation = preference_ == DevicePreference::OpenGL,
                        .upload = !loadColumns_};
  auto result = resources_.accelerator.run(pass, allowed, progress);
  if (!result && result.error().upload) {
    loadColumns();
    allowed.upload = true;
    result = resources_.accelerator.run(pass, allowed, progress);
  }
  return result;
}

std::optional<PassResult> AdaptiveBackend::tryOnDevice(const Pass& pass, WorkloadCosts& costs,
                                                       const ProgressCallback& progress) {
  const CostModel& model = resources_.costs;
  const std::uint64_t tupleCount = pass.getTuples().size();
  if (!costs.isDeviceFaster(tupleCount, 0) || !resources_.accelerator.select(pass)) {
    return std::nullopt;
  }
  const auto [missingByteCount, fitsBudget] = resources_.accelerator.getResidency(pass);
  // The passes that are still to come on new columns share their upload.
  const auto use = resources_.cache.find({pass.getTuples().axes.front()}, ColumnUseKey{});
  const double passCount =
      fitsBudget ? model.getReuseFactor() - (use ? use->passCount.load() : 0) : 1;
  if (!costs.isDeviceFaster(tupleCount,
                            static_cast<double>(missingByteCount) / std::max(passCount, 1.0))) {
    return std::nullopt;
  }
  if (missingByteCount > 0) {
    loadColumns();
  }
  const double start = model.now();
  auto result = runOnDevice(pass, progress);
  if (result) {
    costs.addDeviceTime(model.now() - start, tupleCount, missingByteCount);
    return std::move(*result);
  }
  if (result.error().compilation) {
    costs.timeUntilProbe = 0;
  } else {
    costs.residentTimePerTuple = {};
    costs.postponeProbe();
  }
  return std::nullopt;
}

PassResult AdaptiveBackend::run(const Pass& pass, const ProgressCallback& progress) {
  const TupleColumns& tuples = pass.getTuples();
  if (pass.operation == Pass::Operation::Find) {
    loadColumns();  // The caller reads the values at the returned indices.
  }
  if (preference_ == DevicePreference::OpenGL) {
    return runOnDevice(pass, progress).value();
  }
  if (tuples.size() < kMinScheduledTupleCount) {
    loadColumns();
    return pass.runOn(resources_.host, progress);
  }

  CostModel& model = resources_.costs;
  const bool isIndexable = usesIndexes() && IndexStore::isApplicable(pass);
  const auto index = isIndexable ? resources_.indexes.find(tuples, getWeightBits(pass)) : nullptr;
  const Workload workload(pass, index != nullptr);
  WorkloadCosts costs = model.getCosts(workload);
  const auto tupleCount = static_cast<double>(tuples.size());

  const double start = model.now();
  std::optional<PassResult> result =
      preference_ == DevicePreference::Auto ? tryOnDevice(pass, costs, progress) : std::nullopt;
  method_ = result ? Method::DeviceScan : index ? Method::Index : Method::HostScan;
  if (!result) {
    loadColumns();
    const double scanStart = model.now();
    result = index ? index->bin(pass.arguments) : pass.runOn(resources_.host, progress);
    costs.hostTimePerTuple.add((model.now() - scanStart) / tupleCount);
  }

  const double end = model.now();
  const double seconds = end - start;  // Includes the time to load the columns.
  const double hostTime = costs.hostTimePerTuple.get() * tupleCount;
  const double deadline =
      std::max(end + kPreparationShare * seconds, startTime_ + kInteractiveSeconds);
  if (preference_ == DevicePreference::Auto) {
    const double earlierTime = recordUse(pass, seconds);
    if (method_ != Method::DeviceScan && hostTime >= kMinOffloadedSeconds) {
      costs.timeUntilProbe -= seconds;
      prepareDevice(pass, costs, model.addToSeries(workload.kind, updateId_, seconds), earlierTime,
                    deadline);
    }
  }
  model.setCosts(workload, costs);
  const bool replacesIndex =
      isIndexable ? !index : hasMissedIndex_ && pass.operation == Pass::Operation::Find;
  if (replacesIndex &&
      resources_.indexes.recordScan(tuples, seconds / (kIndexBuildScanCount * hostTime))) {
    resources_.indexes.build(tuples, getWeightBits(pass), [&] { return model.now() >= deadline; });
  }
  return std::move(*result);
}

double AdaptiveBackend::recordUse(const Pass& pass, double seconds) {
  double earlierTime = std::numeric_limits<double>::infinity();
  for (const ColumnPtr& column : pass.getColumns()) {
    const std::uint64_t byteCount = column->size() * getValueSize(column->type());
    const auto use = resources_.cache.getOrCompute({column}, ColumnUseKey{}, [&] {
      distinctByteCount_ += byteCount;
      return updateId_;
    });
    ++use->passCount;
    const bool isNew = use->firstUpdateId == updateId_;
    readByteCount_ += isNew ? byteCount : 0;
    earlierTime = std::min(earlierTime, isNew ? 0 : use->seconds += seconds);
  }
  return earlierTime;
}

void AdaptiveBackend::prepareDevice(const Pass& pass, WorkloadCosts& costs,
                                    const UpdateSeries& series, double earlierTime,
                                    double deadline) {
  const CostModel& model = resources_.costs;
  Accelerator& accelerator = resources_.accelerator;
  if (!series.isRepeating(model.now()) || costs.hostTimePerTuple.getCount() < 2) {
    return;
  }
  if (costs.timeUntilProbe <= 0) {
    const Accelerator::Status status =
        accelerator.prepare(pass, series.hostTime >= kBlockingCompilationSeconds);
    if (status == Accelerator::Status::Unavailable ||
        (status == Accelerator::Status::Ready && probeDevice(pass, costs, deadline))) {
      costs.postponeProbe();
    }
    return;
  }
  if (earlierTime > 0 && costs.isDeviceFaster(pass.getTuples().size(), 0) &&
      accelerator.select(pass)) {
    const Residency residency = accelerator.getResidency(pass);
    if (residency.fitsBudget &&
        earlierTime >=
            costs.uploadTimePerByte.get() * static_cast<double>(residency.missingByteCount)) {
      accelerator.upload(pass, [&] { return model.now() >= deadline; });
    }
  }
}

bool AdaptiveBackend::probeDevice(const Pass& pass, WorkloadCosts& costs, double deadline) {
  const CostModel& model = resources_.costs;
  const double allowance = deadline - model.now();
  while (model.now() < deadline) {
    const std::uint64_t tupleCount = std::min(costs.probeTupleCount, pass.getTuples().size());
    const Pass prefix = pass.transformColumns(
        [&](const ColumnPtr& column) { return makePrefixColumn(column, tupleCount); });
    const auto [byteCount, fitsBudget] = resources_.accelerator.getResidency(prefix);
    if (!fitsBudget) {
      costs.probeTupleCount = std::max(tupleCount / kProbeGrowth, kFirstProbeTupleCount);
      return true;
    }
    // The first run uploads, and the second finds the columns resident.
    std::array<double, 3> times{model.now()};
    for (const std::size_t run : {1, 2}) {
      if (!runOnDevice(prefix, {})) {
        return true;
      }
      times[run] = model.now();
    }
    costs.addDeviceTime(times[2] - times[1], tupleCount, 0);
    costs.addDeviceTime(times[1] - times[0], tupleCount, byteCount);
    // Only the increase over the shorter prefix grows, not the latency of entering the context.
    const double time = times[2] - times[0];
    const double nextTime = time + kProbeGrowth * std::max(time - costs.shorterProbeTime, 0.0);
    if (tupleCount == pass.getTuples().size() || nextTime > allowance) {
      return true;
    }
    costs.shorterProbeTime = time;
    costs.probeTupleCount *= kProbeGrowth;
    if (model.now() + nextTime > deadline) {
      break;
    }
  }
  return false;
}

std::shared_ptr<const ColumnIndex> AdaptiveBackend::findIndex(const TupleColumns& tuples,
                                                              bool isRequired,
                                                              const ProgressCallback& progress) {
  if (!usesIndexes() || tuples.size() < kMinScheduledTupleCount) {
    return nullptr;
  }
  std::shared_ptr<const ColumnIndex> index = resources_.indexes.find(tuples, {});
  while (!index && isRequired) {
    const double deadline = resources_.costs.now() + kProgressIntervalSeconds;
    isRequired =
        resources_.indexes.build(tuples, {}, [&] { return resources_.costs.now() >= deadline; });
    index = resources_.indexes.find(tuples, {});
    if (progress) {
      progress(0);
    }
  }
  method_ = index ? Method::Index : method_;
  hasMissedIndex_ |= !index;
  return index;
}

}  // namespace gpuhist
