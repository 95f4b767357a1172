#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <mutex>

namespace gpuhist {

/// An array of `T` with one mutex per element, which reduces lock contention between threads that
/// access different objects.
template <class T>
class Sharded {
public:
  static constexpr std::size_t kShardCount = 61;

  /// Locks the shard of `object`, and returns the result of calling `function` on its content.
  template <class Function>
  auto withLock(const void* object, Function function) {
    // Objects at nearby addresses share a shard, because one thread usually visits them in
    // sequence.
    return withShardLock((reinterpret_cast<std::uintptr_t>(object) >> 16) % kShardCount, function);
  }

  template <class Function>
  auto withShardLock(std::size_t index, Function function) {
    const std::lock_guard lock(shards_[index].mutex);
    return function(shards_[index].content);
  }

private:
  struct alignas(64) Shard {
    std::mutex mutex;
    T content;
  };
  std::array<Shard, kShardCount> shards_;
};

}  // namespace gpuhist
