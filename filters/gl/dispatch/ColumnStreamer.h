#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "core/backend/Backend.h"
#include "gl/dispatch/SeparableGridTables.h"
#include "gl/kernel/KernelVariant.h"
#include "gl/memory/BufferBindings.h"
#include "gl/memory/BufferPool.h"
#include "gl/memory/ResidentColumn.h"

namespace gpuhist::gl {

/// Uploads the columns of a pass in chunks. As many columns as the memory limit allows stay
/// resident for later passes; the others stream through scratch buffers. For a separable grid, only
/// the tables are uploaded. Use it inside a `Device::Scope`.
class ColumnStreamer {
public:
  /// `Transient` columns are always streamed, and never evict resident columns.
  enum class Storage { Resident, Transient };

  /// Adds the size of each upload to `uploadedBytes`.
  ColumnStreamer(Device& device, const BoundColumns& columns, std::uint64_t memoryLimit,
                 const ProgressCallback& progress, std::uint64_t& uploadedBytes,
                 Storage storage = Storage::Resident);

  /// Returns the variant of `kernel` for these columns.
  KernelVariant makeVariant(Kernel kernel) const;
  std::uint64_t memoryLimit() const { return memoryLimit_; }

  /// Calls `processChunk` for each chunk. `maxChunkSize` must be a power of two.
  void forEachChunk(std::uint64_t maxChunkSize, const std::function<void(Chunk&)>& processChunk);
  /// Uploads the columns that stay resident, until `shouldPause` returns true.
  void uploadResidentColumns(const std::function<bool()>& shouldPause);

private:
  /// One distinct column, its binding indices and its device storage.
  struct ColumnBinding {
    ColumnPtr column;
    std::vector<unsigned> slots;
    std::optional<SeparableGridTables> separableGrid{};
    std::shared_ptr<ResidentColumn> resident{};
    std::optional<BufferPool::PooledBuffer> scratch{};
  };

  void allocateMemoryBudget();
  BufferRange uploadChunk(ColumnBinding& binding, std::uint64_t first, std::uint32_t count);
  void upload(const Column& column, std::uint64_t first, std::uint64_t count, BufferRange target);

  Device& device_;
  std::uint64_t memoryLimit_;
  const ProgressCallback& progress_;
  std::uint64_t& uploadedBytes_;
  std::vector<ColumnBinding> bindings_;
  std::uint64_t chunkSize_;
};

}  // namespace gpuhist::gl
