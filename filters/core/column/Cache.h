#pragma once

#include <any>
#include <concepts>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <unordered_map>
#include <vector>

#include "core/column/ColumnId.h"

namespace gpuhist {

/// A key holds the parameters of a computation on columns. `Key::Value` is the type of its result.
template <class Key>
concept CacheKey = std::equality_comparable<Key> && requires { typename Key::Value; };

template <CacheKey Key>
using CachedValue = std::shared_ptr<typename Key::Value>;

/// A least-recently-used cache of values that are computed from columns. One instance holds the
/// results in host memory, and each device has one for its buffers. Thread-safe.
///
/// An entry is identified by its `columns`, of which the first is not null, and by its key. It
/// expires when one of the columns is destroyed. The owner frees memory by calling `releaseExpired`
/// and `shrinkTo`, since a device buffer can be deleted only in its context.
class Cache {
public:
  /// Returns null on a cache miss.
  template <CacheKey Key>
  CachedValue<Key> find(const ColumnIds& columns, const Key& key) {
    const auto values = findAll<Key>(columns, [&key](const Key& other) { return other == key; });
    return values.empty() ? nullptr : values.front();
  }

  /// The values of all keys of this type for which `predicate(key)` is true.
  template <CacheKey Key>
  std::vector<CachedValue<Key>> findAll(const ColumnIds& columns, const auto& predicate) {
    std::vector<CachedValue<Key>> values;
    visitEntries(columns, [&](const Entry& entry) {
      const Key* key = std::any_cast<Key>(&entry.key);
      const bool matches = key != nullptr && predicate(*key);
      if (matches) {
        values.push_back(castValue<Key>(entry));
      }
      return matches;
    });
    return values;
  }

  /// Returns the cached value, or else caches and returns the result of `compute()`. `byteCount`
  /// is the approximate size of a large key and value.
  template <CacheKey Key>
  CachedValue<Key> getOrCompute(const ColumnIds& columns, Key key, const auto& compute,
                                std::uint64_t byteCount = 0) {
    CachedValue<Key> value = find(columns, key);
    if (!value) {
      value = std::make_shared<typename Key::Value>(compute());
      insert({columns, std::move(key), value, byteCount});
    }
    return value;
  }

  /// Removes and returns an expired value of `byteCount` bytes for reuse. Null if there is none.
  template <CacheKey Key>
  CachedValue<Key> takeExpired(const Key& key, std::uint64_t byteCount) {
    const std::vector<Entry> taken =
        extractEntries([&, isFound = false](const Entry& entry) mutable {
          const Key* other = std::any_cast<Key>(&entry.key);
          return !isFound && (isFound = other != nullptr && *other == key &&
                                        entry.byteCount == byteCount && entry.isExpired());
        });
    return taken.empty() ? nullptr : castValue<Key>(taken.front());
  }

  /// Makes the entries whose first column is `column` expire, as if it were destroyed.
  void expire(const ColumnId& column);
  bool hasExpired() const;
  void releaseExpired();
  /// Evicts entries until the unexpired ones occupy at most `byteCount`. It skips those whose value
  /// is referenced elsewhere.
  void shrinkTo(std::uint64_t byteCount);
  /// Includes the expired entries.
  std::uint64_t getByteCount() const;

private:
  struct Entry {
    ColumnIds columns;  ///< Empty after `expire`.
    std::any key;
    std::shared_ptr<const void> value;
    std::uint64_t byteCount = 0;
    std::uint64_t lastUse = 0;

    bool isExpired() const;
  };

  template <CacheKey Key>
  static CachedValue<Key> castValue(const Entry& entry) {
    return std::static_pointer_cast<typename Key::Value>(
        std::const_pointer_cast<void>(entry.value));
  }

  /// Marks an entry as used if `visit` returns true.
  void visitEntries(const ColumnIds& columns, const std::function<bool(const Entry&)>& visit);
  void insert(Entry entry);
  std::vector<Entry> extractEntries(const std::function<bool(const Entry&)>& predicate);

  mutable std::mutex mutex_;
  std::unordered_multimap<const Column*, Entry> entries_;  ///< By the first column.
  std::uint64_t byteCount_ = 0;
  std::uint64_t useCount_ = 0;
};

}  // namespace gpuhist
