#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>

#include "gl/memory/MappedBuffer.h"

namespace gpuhist::gl {

/// Transfers data through a ring of small mapped buffers. CPU threads fill or read one buffer while
/// the others are being transferred. Use it inside a `Device::Scope`.
class StagingRing {
public:
  /// The arguments are the first item's index, the item count and the data. Called concurrently.
  using Producer = std::function<void(std::uint64_t, std::size_t, void*)>;
  using Consumer = std::function<void(std::uint64_t, std::size_t, const void*)>;

  explicit StagingRing(Device& device) : device_(device) {}

  void upload(const BufferRange& target, std::size_t itemBytes, const Producer& produce);
  /// Blocks until the data has been consumed. Includes all earlier shader writes.
  void download(const BufferRange& source, std::size_t itemBytes, const Consumer& consume);

private:
  static constexpr std::size_t kSlotCount = 4;

  MappedBuffer& getSlot(std::size_t transfer);

  Device& device_;
  std::array<std::optional<MappedBuffer>, kSlotCount> slots_;
  std::size_t nextUpload_ = 0;
};

}  // namespace gpuhist::gl
