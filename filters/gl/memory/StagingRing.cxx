#include "gl/memory/StagingRing.h"

#include <algorithm>

#include "core/base/IntegerMath.h"
#include "core/base/ParallelFor.h"
#include "gl/Program.h"
#include "gl/config/Tuning.h"

namespace gpuhist::gl {
namespace {

/// Calls `use(firstItem, itemCount, itemData)` for subranges in parallel.
template <class Use>
void processInParallel(std::byte* bytes, std::uint64_t first, std::uint64_t count,
                       std::size_t itemBytes, const Use& use) {
  parallelFor(count, divideRoundingUp(kBytesPerTask, itemBytes),
              [&](std::uint64_t begin, std::uint64_t end) {
                use(first + begin, end - begin, bytes + begin * itemBytes);
              });
}

}  // namespace

MappedBuffer& StagingRing::getSlot(std::size_t transfer) {
  std::optional<MappedBuffer>& slot = slots_[transfer % kSlotCount];
  return slot ? *slot : slot.emplace(device_, device_.limits().stagingBytes);
}

void StagingRing::upload(const BufferRange& target, std::size_t itemBytes,
                         const Producer& produce) {
  const std::uint64_t itemCount = target.size / itemBytes;
  // Small uploads use the ring too: NVIDIA's `glBufferSubData` may overwrite `target` before an
  // earlier dispatch has read it.
  const std::uint64_t itemsPerTransfer = device_.limits().stagingBytes / itemBytes;
  for (std::uint64_t first = 0; first < itemCount; first += itemsPerTransfer) {
    const std::uint64_t count = std::min(itemsPerTransfer, itemCount - first);
    MappedBuffer& current = getSlot(nextUpload_++);
    processInParallel(current.waitAndMap(count * itemBytes), first, count, itemBytes, produce);
    current.startUpload({target.buffer, target.offset + first * itemBytes, count * itemBytes});
  }
}

void StagingRing::download(const BufferRange& source, std::size_t itemBytes,
                           const Consumer& consume) {
  const std::uint64_t itemCount = source.size / itemBytes;
  const std::uint64_t itemsPerTransfer = device_.limits().stagingBytes / itemBytes;
  const std::uint64_t transferCount = divideRoundingUp(itemCount, itemsPerTransfer);
  const auto getItemCount = [&](std::uint64_t transfer) {
    return std::min(itemsPerTransfer, itemCount - transfer * itemsPerTransfer);
  };
  barrier(device_, Barrier::BufferUpdate);
  std::uint64_t requested = 0;
  for (std::uint64_t transfer = 0; transfer < transferCount; ++transfer) {
    for (; requested < std::min(transferCount, transfer + kSlotCount); ++requested) {
      const std::uint64_t offset = source.offset + requested * itemsPerTransfer * itemBytes;
      getSlot(requested).startDownload(
          {source.buffer, offset, getItemCount(requested) * itemBytes});
    }
    processInParallel(getSlot(transfer).waitAndMap(getItemCount(transfer) * itemBytes),
                      transfer * itemsPerTransfer, getItemCount(transfer), itemBytes, consume);
  }
}

}  // namespace gpuhist::gl
