#include "gl/pass/GlBackend.h"

#include <algorithm>
#include <memory>

#include "gl/context/GlFunctions.h"
#include "gl/device/DeviceResources.h"
#include "gl/pass/GlPasses.h"
#include "gl/pass/KnownAnswerTest.h"

namespace gpuhist::gl {
namespace {

constexpr std::uint64_t kMinMemoryBytes = 1U << 20;

PassResult runKernels(Device& device, ColumnStreamer& streamer, const Pass& pass) {
  switch (pass.operation) {
    case Pass::Operation::Bin:
      return runBinPass(device, streamer, pass.arguments);
    case Pass::Operation::Find:
      return runFindPass(device, streamer, pass.arguments.binning, pass.chosenBins);
    default:
      return runSummaryPass(device, streamer, pass.toSummaryPass());
  }
}

}  // namespace

GlBackend::GlBackend(Device& device, std::uint64_t memoryLimit)
    : device_(device), memoryLimit_(memoryLimit != 0 ? memoryLimit : device.limits().memoryBytes) {}

ColumnStreamer GlBackend::makeStreamer(const Pass& pass, const ProgressCallback& progress) {
  return {device_, getBoundColumns(pass.getTuples(), pass.arguments.valueColumn), memoryLimit_,
          progress, uploadedBytes_};
}

std::expected<PassResult, Prerequisites> GlBackend::tryRun(const Pass& pass, Prerequisites allowed,
                                                           const ProgressCallback& progress) {
  const Device::Scope scope(device_);
  if (device_.detectReset()) {
    throw DeviceError("The OpenGL context was reset before the pass.");
  }
  device_.resources().mayCompile = allowed.compilation;
  const auto restore = [](DeviceResources* resources) { resources->mayCompile = true; };
  const std::unique_ptr<DeviceResources, decltype(restore)> restorer(&device_.resources());
  while (allowed.upload || getResidency(pass).missingByteCount == 0) {
    try {
      ColumnStreamer streamer = makeStreamer(pass, progress);
      PassResult result = runKernels(device_, streamer, pass);
      throwIfFailed(device_.functions());
      return result;
    } catch (const CompilationRequired&) {
      return std::unexpected(Prerequisites{.compilation = true});
    } catch (const OutOfMemory&) {
      // Drivers allocate lazily, so the resident columns may be incomplete too.
      device_.resources().columnCache.releaseExpired();
      device_.resources().columnCache.shrinkTo(0);
      device_.resources().releaseIdle();
      if (memoryLimit_ <= kMinMemoryBytes) {
        throw;
      }
      memoryLimit_ = std::max(memoryLimit_ / 4, kMinMemoryBytes);
    }
  }
  return std::unexpected(Prerequisites{.upload = true});
}

Residency GlBackend::getResidency(const Pass& pass) const {
  std::uint64_t totalByteCount = 0;
  std::uint64_t missingByteCount = 0;
  for (const ColumnPtr& column : pass.getColumns()) {
    const SeparableGrid* grid = column->separableGrid();
    if (grid == nullptr || !SeparableGridTables::isSupported(*grid, device_.limits())) {
      const auto copy = device_.resources().columnCache.find({column}, ResidentColumnKey{});
      totalByteCount += getPaddedByteCount(column->type(), column->size());
      missingByteCount +=
          (column->size() - (copy ? copy->uploadedTuples : 0)) * getValueSize(column->type());
    }
  }
  const bool fitsBudget = totalByteCount <= memoryLimit_;
  return {fitsBudget ? missingByteCount : totalByteCount, fitsBudget};
}

void GlBackend::upload(const Pass& pass, const std::function<bool()>& shouldPause) {
  const Device::Scope scope(device_);
  const ProgressCallback progress;
  makeStreamer(pass, progress).uploadResidentColumns(shouldPause);
  throwIfFailed(device_.functions());
}

}  // namespace gpuhist::gl
