#include "gl/dispatch/ColumnStreamer.h"

#include <algorithm>
#include <chrono>

#include "core/base/IntegerMath.h"
#include "gl/config/Tuning.h"
#include "gl/device/DeviceResources.h"

namespace gpuhist::gl {

ColumnStreamer::ColumnStreamer(Device& device, const BoundColumns& columns,
                               std::uint64_t memoryLimit, const ProgressCallback& progress,
                               std::uint64_t& uploadedBytes, Storage storage)
    : device_(device),
      memoryLimit_(memoryLimit),
      progress_(progress),
      uploadedBytes_(uploadedBytes),
      chunkSize_(device.limits().maxDispatchTuples) {
  bindings_.reserve(kColumnBindingCount);
  for (unsigned slot = 0; slot < kColumnBindingCount; ++slot) {
    const ColumnPtr& column = columns[slot];
    const auto existing = std::ranges::find(bindings_, column, &ColumnBinding::column);
    if (existing != bindings_.end()) {
      existing->slots.push_back(slot);
    } else if (column) {
      ColumnBinding& binding = bindings_.emplace_back(ColumnBinding{column, {slot}});
      if (column->separableGrid() &&
          SeparableGridTables::isSupported(*column->separableGrid(), device.limits())) {
        binding.separableGrid.emplace(device, *column->separableGrid());
      }
      const std::uint64_t blockTuples =
          device.limits().storageBlockBytes / getValueSize(column->type());
      chunkSize_ = std::min(chunkSize_, floorPowerOfTwo(blockTuples));
    }
  }
  if (storage == Storage::Resident) {
    allocateMemoryBudget();
  }
  for (ColumnBinding& binding : bindings_) {
    if (!binding.resident && !binding.separableGrid) {
      binding.scratch.emplace(device.resources().pool.acquire(getPaddedByteCount(
          binding.column->type(), std::min(chunkSize_, binding.column->size()))));
    }
  }
}

KernelVariant ColumnStreamer::makeVariant(Kernel kernel) const {
  KernelVariant variant{kernel};
  for (const ColumnBinding& binding : bindings_) {
    for (const unsigned slot : binding.slots) {
      variant.types[slot] = binding.column->type();
      if (binding.separableGrid) {
        variant.rules[slot] = binding.column->separableGrid()->rule;
      }
    }
  }
  return variant;
}

void ColumnStreamer::allocateMemoryBudget() {
  Cache& columnCache = device_.resources().columnCache;
  const std::uint64_t tupleCount = bindings_.front().column->size();
  const auto getByteCount = [&](const ColumnBinding& binding, std::uint64_t count) {
    return getPaddedByteCount(binding.column->type(), std::min(count, tupleCount));
  };
  std::uint64_t tupleBytes = 0;
  std::uint64_t totalBytes = 0;
  for (const ColumnBinding& binding : bindings_) {
    if (!binding.separableGrid) {
      tupleBytes += getValueSize(binding.column->type());
      totalBytes += getByteCount(binding, tupleCount);
    }
  }

  std::uint64_t budget = memoryLimit_;
  if (totalBytes > memoryLimit_) {
    const std::uint64_t maxStreamedTuples = std::max<std::uint64_t>(
        floorPowerOfTwo(memoryLimit_ / 2 / tupleBytes), device_.limits().storageAlignment);
    chunkSize_ = std::min({chunkSize_, kStreamedChunkSize, maxStreamedTuples});
    budget -= std::min(budget, std::min(chunkSize_, tupleCount + 3) * tupleBytes);
  }

  // Columns that are already resident have priority.
  std::uint64_t newBytes = 0;
  std::uint64_t remainingBytes = budget;
  const auto tryReserve = [&](const ColumnBinding& binding) {
    const bool fits = !binding.separableGrid && getByteCount(binding, tupleCount) <= remainingBytes;
    remainingBytes -= fits ? getByteCount(binding, tupleCount) : 0;
    return fits;
  };
  for (ColumnBinding& binding : bindings_) {
    if (auto copy = columnCache.find({binding.column}, ResidentColumnKey{});
        copy && tryReserve(binding)) {
      binding.resident = std::move(copy);
    }
  }
  std::vector<ColumnBinding*> newBindings;
  for (ColumnBinding& binding : bindings_) {
    if (!binding.resident && tryReserve(binding)) {
      newBindings.push_back(&binding);
      newBytes += getByteCount(binding, tupleCount);
    }
  }
  columnCache.shrinkTo(budget - newBytes);
  for (ColumnBinding* binding : newBindings) {
    binding->resident = addResidentColumn(device_, columnCache, binding->column);
  }
  if (columnCache.getByteCount() > budget) {
    columnCache.releaseExpired();
  }
}

void ColumnStreamer::upload(const Column& column, std::uint64_t first, std::uint64_t count,
                            BufferRange target) {
  target.size = count * getValueSize(column.type());
  device_.resources().staging.upload(target, getValueSize(column.type()),
                                     [&](std::uint64_t begin, std::size_t length, void* out) {
                                       column.copy(first + begin, length, out);
                                     });
  uploadedBytes_ += target.size;
}

BufferRange ColumnStreamer::uploadChunk(ColumnBinding& binding, std::uint64_t first,
                                        std::uint32_t count) {
  if (binding.separableGrid) {
    return binding.separableGrid->range();
  }
  const ValueType type = binding.column->type();
  if (!binding.resident) {
    const BufferRange range = (*binding.scratch)->range(0, getPaddedByteCount(type, count));
    barrier(device_, Barrier::BufferUpdate);
    upload(*binding.column, first, count, range);
    return range;
  }
  ResidentColumn& copy = *binding.resident;
  const BufferRange range = copy.segments[first / copy.segmentTuples].range(
      first % copy.segmentTuples * getValueSize(type), getPaddedByteCount(type, count));
  if (copy.uploadedTuples < first + count) {
    upload(*binding.column, first, count, range);
    copy.uploadedTuples = first + count;
  }
  return range;
}

void ColumnStreamer::uploadResidentColumns(const std::function<bool()>& shouldPause) {
  const std::uint64_t step = std::min(chunkSize_, kStreamedChunkSize);
  for (ColumnBinding& binding : bindings_) {
    const std::uint64_t tupleCount = binding.column->size();
    while (binding.resident && binding.resident->uploadedTuples < tupleCount && !shouldPause()) {
      const std::uint64_t first = binding.resident->uploadedTuples / step * step;
      uploadChunk(binding, first, static_cast<std::uint32_t>(std::min(step, tupleCount - first)));
    }
  }
}

void ColumnStreamer::forEachChunk(std::uint64_t maxChunkSize,
                                  const std::function<void(Chunk&)>& processChunk) {
  using Clock = std::chrono::steady_clock;
  const std::uint64_t tupleCount = bindings_.front().column->size();
  const std::uint64_t step = std::min(
      chunkSize_, std::max<std::uint64_t>(maxChunkSize, device_.limits().storageAlignment));
  Clock::time_point lastReport = Clock::now();
  for (std::uint64_t first = 0; first < tupleCount; first += step) {
    if (progress_ && Clock::now() - lastReport >= device_.limits().progressInterval) {
      device_.runWithCallerContext([&] { progress_(static_cast<double>(first) / tupleCount); });
      lastReport = Clock::now();
    }
    Chunk chunk{first, static_cast<std::uint32_t>(std::min(step, tupleCount - first))};
    for (ColumnBinding& binding : bindings_) {
      const BufferRange range = uploadChunk(binding, first, chunk.count);
      for (const unsigned slot : binding.slots) {
        chunk.bindings[slot] = range;
        chunk.gridTables[slot] = binding.separableGrid ? &*binding.separableGrid : nullptr;
      }
    }
    processChunk(chunk);
  }
}

}  // namespace gpuhist::gl
