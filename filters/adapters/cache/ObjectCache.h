#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <unordered_map>

#include "adapters/cache/Sharded.h"

class vtkObject;

namespace gpuhist {

class ObjectCacheEntry;

/// Maps VTK objects to the columns and geometry that were built from them, until they are modified
/// or deleted. It thereby gives unchanged data the same `ColumnId`. Thread-safe.
class ObjectCache {
public:
  /// Called after columns have been destroyed. `mayReuseBuffers` is true if a filter is likely to
  /// read new data of the same size soon.
  using EvictionCallback = std::function<void(bool mayReuseBuffers)>;

  explicit ObjectCache(EvictionCallback onEviction = [](bool /*mayReuseBuffers*/) {})
      : onEviction_(std::move(onEviction)) {}
  ~ObjectCache() { clear(); }
  ObjectCache(const ObjectCache&) = delete;
  ObjectCache& operator=(const ObjectCache&) = delete;

  /// Returns the entry of `subject`, which may be null. On a cache miss, inserts a new
  /// `T(*this, subject)`. All calls for one subject must use the same `T`.
  template <class T, class Subject>
  std::shared_ptr<T> getOrCreate(Subject* subject) {
    return std::static_pointer_cast<T>(
        findOrInsert(subject, [&] { return std::make_shared<T>(*this, subject); }));
  }

  void invalidate(vtkObject* subject) { invalidate(subject, nullptr); }
  /// Removes all entries, and the observers from all objects.
  void clear();

private:
  friend ObjectCacheEntry;
  class InvalidationObserver;
  using ObserverMap = std::unordered_map<vtkObject*, InvalidationObserver*>;

  std::shared_ptr<ObjectCacheEntry> findOrInsert(
      vtkObject* subject, const std::function<std::shared_ptr<ObjectCacheEntry>()>& createEntry);
  /// If `owner` is not null, it must equal the entry's `subject_`.
  void invalidate(vtkObject* subject, vtkObject* const* owner);

  EvictionCallback onEviction_;
  std::recursive_mutex mutex_;
  std::unordered_map<vtkObject*, std::shared_ptr<ObjectCacheEntry>> entries_;
  /// The shard lock of an object also guards its observer and the registration of that observer.
  Sharded<ObserverMap> observers_;
};

/// Data computed from a VTK object, the subject. It is invalidated when the subject or any other
/// observed object is modified or deleted. It owns no reference to these objects.
class ObjectCacheEntry {
public:
  ObjectCacheEntry(ObjectCache& cache, vtkObject* subject);
  virtual ~ObjectCacheEntry() = default;
  ObjectCacheEntry(const ObjectCacheEntry&) = delete;
  ObjectCacheEntry& operator=(const ObjectCacheEntry&) = delete;

  ObjectCache& getCache() const { return cache_; }
  /// Makes this entry depend on `object`. Returns false if it is null or already observed.
  /// Thread-safe.
  bool observe(vtkObject* object);
  /// Records that a filter has read this entry. It exists for as long as `reader` does.
  void setReader(std::weak_ptr<const void> reader);

private:
  friend ObjectCache;

  ObjectCache& cache_;
  /// Observers hold weak pointers to it, to detect that this entry was destroyed.
  std::shared_ptr<vtkObject*> subject_;
  std::optional<std::weak_ptr<const void>> reader_;
};

}  // namespace gpuhist
