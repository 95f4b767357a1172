#include "core/base/PooledVector.h"

#include <algorithm>
#include <mutex>

#include "core/base/IntegerMath.h"

namespace gpuhist {
namespace {

constexpr std::align_val_t kAlignment{64};
constexpr std::size_t kMinPooledBlockBytes = std::size_t{128} << 10;
/// Covers all the memory that an update with a million bins releases.
constexpr std::size_t kMaxPooledBytes = std::size_t{64} << 20;

bool isPoolable(std::size_t bytes) {
  return kMinPooledBlockBytes <= bytes && bytes <= kMaxPooledBytes / 2;
}

std::size_t computeBlockSize(std::size_t bytes) {
  return roundUpToSizeClass(bytes, kMinPooledBlockBytes / 4);
}

class BlockFreeList {
public:
  static BlockFreeList& instance() {
    // Never destroyed: vectors may be freed during static destruction.
    static auto* blocks = new BlockFreeList;
    return *blocks;
  }

  /// Returns null if the list has no block of exactly `size` bytes.
  void* acquireBlock(std::size_t size) {
    const std::lock_guard lock(mutex_);
    const auto found = std::ranges::find(blocks_, size, &Block::size);
    return found == blocks_.end() ? nullptr : remove(found);
  }

  void releaseBlock(void* memory, std::size_t size) {
    const std::lock_guard lock(mutex_);
    while (bytes_ + size > kMaxPooledBytes) {
      operator delete(remove(blocks_.end() - 1), kAlignment);
    }
    blocks_.insert(blocks_.begin(), {memory, size});
    bytes_ += size;
  }

private:
  struct Block {
    void* memory;
    std::size_t size;
  };

  /// Reserves the maximum capacity, so that `releaseBlock` never allocates.
  BlockFreeList() { blocks_.reserve(kMaxPooledBytes / kMinPooledBlockBytes); }

  void* remove(std::vector<Block>::iterator block) {
    void* memory = block->memory;
    bytes_ -= block->size;
    blocks_.erase(block);
    return memory;
  }

  std::mutex mutex_;
  std::vector<Block> blocks_;  ///< Most recently released first.
  std::size_t bytes_ = 0;
};

}  // namespace

void* allocatePooled(std::size_t bytes) {
  if (!isPoolable(bytes)) {
    return operator new(bytes, kAlignment);
  }
  void* reused = BlockFreeList::instance().acquireBlock(computeBlockSize(bytes));
  return reused != nullptr ? reused : operator new(computeBlockSize(bytes), kAlignment);
}

void releasePooled(void* memory, std::size_t bytes) noexcept {
  if (isPoolable(bytes)) {
    BlockFreeList::instance().releaseBlock(memory, computeBlockSize(bytes));
  } else {
    operator delete(memory, kAlignment);
  }
}

}  // namespace gpuhist
