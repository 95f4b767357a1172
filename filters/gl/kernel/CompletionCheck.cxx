#include "gl/kernel/CompletionCheck.h"

#include <atomic>
#include <format>

#include "gl/context/Errors.h"
#include "gl/kernel/KernelSource.h"

namespace gpuhist::gl {

void CompletionCheck::expectDispatch(Program& program, std::uint32_t tupleCount) {
  static std::atomic<std::uint32_t> dispatchCount{0};
  // Squaring keeps different series of consecutive tokens from having equal sums.
  const std::uint32_t hash = ++dispatchCount * 0x9E3779B1U;
  const std::uint32_t token = (hash * hash) ^ (hash >> 15U);
  program.set("uDispatchToken", token);
  expected_.consumedCount += tupleCount;
  expected_.tokenSum += token;
}

void CompletionCheck::verify(Device& device, Kernel kernel,
                             const CompletionCounters& reported) const {
  if (device.detectReset()) {
    throw DeviceFault(
        std::format("The OpenGL context was reset during the {} kernel.", getKernelName(kernel)));
  }
  if (reported.consumedCount != expected_.consumedCount) {
    throw DeviceFault(
        std::format("Completion check failed: the {} kernel consumed {} tuples, expected {}.",
                    getKernelName(kernel), reported.consumedCount, expected_.consumedCount));
  }
  if (reported.tokenSum != expected_.tokenSum) {
    throw DeviceFault(std::format(
        "Completion check failed: the output of the {} kernel is from another dispatch.",
        getKernelName(kernel)));
  }
}

}  // namespace gpuhist::gl
