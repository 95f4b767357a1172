#include "gl/StreamingHistogram.h"

#include <algorithm>
#include <format>

#include "core/base/IntegerMath.h"
#include "core/engine/Engine.h"
#include "core/engine/Validation.h"
#include "gl/context/GlFunctions.h"
#include "gl/dispatch/Accumulator.h"
#include "gl/pass/KnownAnswerTest.h"

namespace gpuhist::gl {
namespace {

std::vector<double> makeUniformEdgesInRange(std::int64_t binCount, double min, double max) {
  if (!(min < max)) {
    throw InvalidArgumentError(
        std::format("min is {}, but must be less than max, which is {}.", min, max));
  }
  AxisOptions axis;
  axis.binCount = binCount;
  axis.useCustomRange = true;
  axis.customRange = {min, max};
  return computeEdgesWithoutData(axis);
}

std::uint64_t queryBufferSize(const GlFunctions& gl, GLuint buffer) {
  GLint64 size = 0;
  if (gl.IsBuffer(buffer) == GL_TRUE) {
    gl.BindBuffer(GL_COPY_READ_BUFFER, buffer);
    gl.GetBufferParameteri64v(GL_COPY_READ_BUFFER, GL_BUFFER_SIZE, &size);
  }
  return size;
}

}  // namespace

std::vector<std::int64_t> BinCountView::toVector() const {
  std::vector<std::int64_t> counts(size_);
  for (std::size_t bin = 0; bin < size_; ++bin) {
    counts[bin] = (*this)[bin];
  }
  return counts;
}

struct StreamingHistogram::State {
  /// Adds the `count` values at byte `offset` of `buffer`, which must contain their last quad.
  void add(unsigned buffer, std::uint64_t offset, std::uint64_t count) {
    Chunk chunk{0, static_cast<std::uint32_t>(count)};
    chunk.bindings[0] = {buffer, offset, getPaddedByteCount(type, count)};
    accumulator.add(chunk);
  }

  Device& device;
  ValueType type;
  std::size_t binCount;
  Accumulator accumulator;
  Buffer lastQuad;
};

StreamingHistogram::StreamingHistogram(Device& device, std::int64_t binCount, double min,
                                       double max)
    : StreamingHistogram(device, binCount, min, max, Options{}) {}

StreamingHistogram::StreamingHistogram(Device& device, std::int64_t binCount, double min,
                                       double max, const Options& options)
    : StreamingHistogram(device, makeUniformEdgesInRange(binCount, min, max), options) {}

StreamingHistogram::StreamingHistogram(Device& device, const std::vector<double>& edges,
                                       const Options& options) {
  validateEdges("edges", edges);
  const EdgeKeys edgeKeys = EdgeKeys::fromEdges(edges, options.includeUpperBound);
  const KernelVariant variant{Kernel::Sum, {options.type}, {SumTerm{}}};
  const BinMapping binning{{}, {&edgeKeys}, options.clampOutliers};
  if (!Accumulator::fits(binning, variant, device.limits())) {
    throw InvalidArgumentError(
        std::format("The {} bins exceed the GPU's storage block size of {} bytes.",
                    edgeKeys.binCount(), device.limits().storageBlockBytes));
  }
  const Device::Scope scope(device);
  state_ = std::make_unique<State>(device, options.type, edgeKeys.binCount(),
                                   Accumulator(device, binning, variant),
                                   Buffer(device, getPaddedByteCount(options.type, 4)));
  verifyKernel(device, state_->accumulator.getVariant(), state_->accumulator.plan());
}

StreamingHistogram::~StreamingHistogram() = default;

void StreamingHistogram::clear() {
  state_->accumulator.clear();
}

void StreamingHistogram::accumulate(unsigned buffer, std::int64_t count) {
  if (count <= 0) {
    return;
  }
  Device& device = state_->device;
  const Device::Scope scope(device);
  const auto valueCount = static_cast<std::uint64_t>(count);
  const std::size_t valueBytes = getValueSize(state_->type);
  const std::uint64_t bufferValueCount = queryBufferSize(device.functions(), buffer) / valueBytes;
  if (valueCount > bufferValueCount) {
    throw InvalidArgumentError(std::format("count is {}, but buffer {} has only {} values.", count,
                                           buffer, bufferValueCount));
  }
  const std::uint64_t step =
      std::min(state_->accumulator.getMaxChunkSize(device.limits().memoryBytes),
               floorPowerOfTwo(device.limits().storageBlockBytes / valueBytes));
  // Kernels read four values at a time. If `buffer` ends inside the last quad, that quad is copied.
  const std::uint64_t tailCount = roundUp(valueCount, 4) > bufferValueCount ? valueCount % 4 : 0;
  const std::uint64_t end = valueCount - tailCount;
  for (std::uint64_t first = 0; first < end; first += step) {
    state_->add(buffer, first * valueBytes, std::min(step, end - first));
  }
  if (tailCount != 0) {
    barrier(device, Barrier::BufferUpdate);
    copyBuffer(device, {buffer, end * valueBytes, tailCount * valueBytes}, state_->lastQuad.name(),
               0);
    state_->add(state_->lastQuad.name(), 0, tailCount);
  }
}

BinCountView StreamingHistogram::read() {
  const Device::Scope scope(state_->device);
  const auto [pending, merged, tupleCounts] = state_->accumulator.readPendingCounts();
  return {state_->binCount, pending,
          merged != nullptr ? merged->sums.front().digits.data() : nullptr, tupleCounts};
}

std::string StreamingHistogram::describeKernelPlan() const {
  return state_->accumulator.plan().describe();
}

}  // namespace gpuhist::gl
