#pragma once

#include <atomic>
#include <memory>

#include "core/backend/Pass.h"
#include "cpu/CpuBackend.h"
#include "cpu/index/SortedIndex.h"

namespace gpuhist::test {

/// Answers every pass that it can from a new sorted index, and the others on the CPU. It pauses
/// each construction many times.
class IndexBackend final : public PassBackend {
public:
  PassResult run(const Pass& pass, const ProgressCallback& progress) override {
    const BinPass& arguments = pass.arguments;
    if (pass.operation == Pass::Operation::Bin && pass.getTuples().axes.size() == 1 &&
        !arguments.valueColumn) {
      return buildIndex(pass.getTuples(), arguments.terms.front().bits)->bin(arguments);
    }
    cpu::CpuBackend cpu;
    return pass.runOn(cpu, progress);
  }

  std::shared_ptr<const ColumnIndex> findIndex(const TupleColumns& tuples, bool /*isRequired*/,
                                               const ProgressCallback& /*progress*/) override {
    return buildIndex(tuples, {});
  }

  std::uint64_t getDeviceId() const override { return id_; }

private:
  static std::unique_ptr<ColumnIndex> buildIndex(const TupleColumns& tuples, BitRange bits) {
    std::unique_ptr<ColumnIndex> index = cpu::createSortedIndex(tuples, bits);
    for (std::atomic<int> callCount = 0; !index->build(tuples, [&] { return ++callCount > 7; });
         callCount = 0) {
    }
    return index;
  }

  std::uint64_t id_ = createDeviceId();
};

}  // namespace gpuhist::test
