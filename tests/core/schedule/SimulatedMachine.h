#pragma once

#include <algorithm>

#include "core/schedule/AdaptiveBackend.h"

namespace gpuhist {

/// A CPU, a GPU and an index that only advance a fake clock. Times are in seconds, and the default
/// rates are those of 16 cores and an H100.
class SimulatedMachine final : private PassBackend, private Accelerator {
public:
  struct Update {
    double seconds;
    AdaptiveBackend::Method method;
  };

  SimulatedMachine() {
    costs_.reset([this] { return now; });
  }

  static ColumnPtr makeColumn(std::uint64_t size) {
    return makeMemoryColumn(ValueType::Float32, nullptr, size);
  }

  /// Runs a bin pass, after a summary pass if `isNew`.
  Update update(const ColumnPtr& column, bool isNew = false,
                DevicePreference preference = DevicePreference::Auto) {
    const double start = now;
    const auto createIndex = [this](const TupleColumns& tuples, BitRange /*bits*/) {
      return std::make_unique<SimulatedIndex>(*this, tuples.size());
    };
    AdaptiveBackend backend(preference,
                            {*this, *this, costs_, results,
                             IndexStore(results, createIndex, [this] { return hostBudget; })});
    backend.validate();
    const TupleColumns tuples{{column}, {}, {}};
    if (isNew) {
      backend.summarize({tuples, column}, {});
    }
    backend.bin(BinPass::makeCountPass(tuples, edges_), {});
    results.releaseExpired();
    buffers_.releaseExpired();
    return {now - start, backend.getMethod()};
  }

  double now = 0;
  double hostTimePerTuple = 0.07e-9;
  double deviceTimePerTuple = 0.0013e-9;
  double deviceLatency = 1e-4;
  double uploadTimePerByte = 0.025e-9;
  double compilationTime = 0.6;
  std::uint64_t deviceBudget = 1ULL << 36;
  std::uint64_t hostBudget = 0;
  bool hasGpu = true;
  int acceleratorCallCount = 0;
  Cache results;

private:
  struct UploadedBytesKey {
    using Value = std::uint64_t;
    bool operator==(const UploadedBytesKey&) const = default;
  };

  class SimulatedIndex final : public ColumnIndex {
  public:
    SimulatedIndex(SimulatedMachine& machine, std::uint64_t size)
        : machine_(machine),
          size_(size),
          remainingTime_(24 * machine.hostTimePerTuple * static_cast<double>(size)) {}

    std::uint64_t getByteCount() const override { return 4 * size_; }
    bool build(const TupleColumns& /*tuples*/, const std::function<bool()>& shouldPause) override {
      for (; remainingTime_ > 0 && !shouldPause(); remainingTime_ -= 1e-3) {
        machine_.now += 1e-3;
      }
      return remainingTime_ <= 0;
    }
    BinAccumulators bin(const BinPass& /*pass*/) const override {
      machine_.now += 2e-5;
      return {};
    }
    void countBelow(std::span<const OrderedKey> /*keys*/, std::int64_t* /*counts*/) const override {
    }
    OrderedKey getKey(std::int64_t /*position*/) const override { return 0; }

  private:
    SimulatedMachine& machine_;
    std::uint64_t size_;
    double remainingTime_;
  };

  static PassResult makeResult(const Pass& pass) {
    return pass.operation == Pass::Operation::Bin ? PassResult(BinAccumulators{}) : ColumnSummary{};
  }
  std::uint64_t& getUploadedByteCount(const Pass& pass) {
    return *buffers_.getOrCompute({pass.getTuples().axes.front()}, UploadedBytesKey{},
                                  [] { return 0; });
  }

  PassResult run(const Pass& pass, const ProgressCallback& /*progress*/) override {
    now += hostTimePerTuple * static_cast<double>(pass.getTuples().size());
    return makeResult(pass);
  }

  std::uint64_t require() override { return kAutoDeviceId + 1; }
  Status prepare(const Pass& pass, bool /*mayBlock*/) override {
    readyTime_ = std::min(readyTime_, now + compilationTime);
    return select(pass) ? Status::Ready : hasGpu ? Status::Pending : Status::Unavailable;
  }
  bool select(const Pass& /*pass*/) override {
    ++acceleratorCallCount;
    return hasGpu && now >= readyTime_;
  }
  Residency getResidency(const Pass& pass) override {
    const std::uint64_t byteCount = 4 * pass.getTuples().size();
    return {byteCount - getUploadedByteCount(pass), byteCount <= deviceBudget};
  }
  void upload(const Pass& pass, const std::function<bool()>& shouldPause) override {
    while (getResidency(pass).missingByteCount > 0 && !shouldPause()) {
      const std::uint64_t byteCount =
          std::min<std::uint64_t>(getResidency(pass).missingByteCount, 1U << 24);
      getUploadedByteCount(pass) += byteCount;
      now += uploadTimePerByte * static_cast<double>(byteCount);
    }
  }
  std::expected<PassResult, Prerequisites> run(const Pass& pass, Prerequisites /*allowed*/,
                                               const ProgressCallback& /*progress*/) override {
    const Residency residency = getResidency(pass);
    getUploadedByteCount(pass) += residency.fitsBudget ? residency.missingByteCount : 0;
    now += deviceLatency + deviceTimePerTuple * static_cast<double>(pass.getTuples().size()) +
           uploadTimePerByte * static_cast<double>(residency.missingByteCount);
    return makeResult(pass);
  }

  CostModel costs_;
  Cache buffers_;
  EdgeKeys edges_ = EdgeKeys::fromEdges({0, 1, 2}, true);
  double readyTime_ = 1e300;
};

}  // namespace gpuhist
