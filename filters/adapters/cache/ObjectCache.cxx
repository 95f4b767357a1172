#include "adapters/cache/ObjectCache.h"

#include <vtkCommand.h>
#include <vtkDataObject.h>
#include <vtkSmartPointer.h>

#include <algorithm>
#include <utility>
#include <vector>

namespace gpuhist {

/// The single observer of a VTK object, owned by that object. Unlike modification times, events
/// make validating an unchanged input cheap, and free memory as soon as the data is deleted.
class ObjectCache::InvalidationObserver final : public vtkCommand {
public:
  InvalidationObserver(ObjectCache& cache, vtkObject* object) : cache_(cache), object_(object) {}

  /// Runs when the object is deleted or its observers are removed.
  ~InvalidationObserver() override {
    cache_.observers_.withLock(object_, [this](ObjectCache::ObserverMap& shardObservers) {
      shardObservers.erase(object_);
    });
    invalidateDependents();
    if (isFilterInput) {
      cache_.onEviction_(/*mayReuseBuffers=*/false);
    }
  }

  void Execute(vtkObject* /*caller*/, unsigned long /*event*/, void* /*data*/) override {
    invalidateDependents();
  }

  bool addDependent(const std::shared_ptr<vtkObject*>& dependent) {
    std::erase_if(dependents_, std::mem_fn(&DependentEntry::expired));
    const bool isNew = !std::ranges::contains(dependents_, dependent, &DependentEntry::lock);
    if (isNew) {
      dependents_.push_back(dependent);
    }
    return isNew;
  }

  /// Whether the object has been the top-level input of a filter.
  bool isFilterInput = false;

private:
  using DependentEntry = std::weak_ptr<vtkObject*>;

  void invalidateDependents() {
    const auto popDependent = [this](ObjectCache::ObserverMap& /*shardObservers*/) {
      std::shared_ptr<vtkObject*> subject;
      for (; !subject && !dependents_.empty(); dependents_.pop_back()) {
        subject = dependents_.back().lock();
      }
      return subject;
    };
    while (const std::shared_ptr<vtkObject*> subject =
               cache_.observers_.withLock(object_, popDependent)) {
      cache_.invalidate(*subject, subject.get());
    }
  }

  ObjectCache& cache_;
  vtkObject* object_;
  std::vector<DependentEntry> dependents_;
};

ObjectCacheEntry::ObjectCacheEntry(ObjectCache& cache, vtkObject* subject)
    : cache_(cache), subject_(std::make_shared<vtkObject*>(subject)) {
  observe(subject);
  if (vtkDataObject::SafeDownCast(subject) != nullptr) {
    cache_.observers_.withLock(subject, [&](ObjectCache::ObserverMap& shardObservers) {
      shardObservers.at(subject)->isFilterInput = true;
    });
  }
}

void ObjectCacheEntry::setReader(std::weak_ptr<const void> reader) {
  const std::lock_guard lock(cache_.mutex_);
  reader_ = std::move(reader);
}

bool ObjectCacheEntry::observe(vtkObject* object) {
  if (object == nullptr) {
    return false;
  }
  // Declared here so that, if registration throws, it is destroyed after the lock is released.
  vtkSmartPointer<ObjectCache::InvalidationObserver> newObserver;
  return cache_.observers_.withLock(object, [&](ObjectCache::ObserverMap& shardObservers) {
    auto*& observer = shardObservers[object];
    if (observer == nullptr) {
      newObserver = vtk::TakeSmartPointer(new ObjectCache::InvalidationObserver(cache_, object));
      object->AddObserver(vtkCommand::ModifiedEvent, newObserver);
      observer = newObserver;
    }
    return observer->addDependent(subject_);
  });
}

std::shared_ptr<ObjectCacheEntry> ObjectCache::findOrInsert(
    vtkObject* subject, const std::function<std::shared_ptr<ObjectCacheEntry>()>& createEntry) {
  const std::lock_guard lock(mutex_);
  const auto entry = entries_.find(subject);
  return entry != entries_.end() ? entry->second
                                 : entries_.emplace(subject, createEntry()).first->second;
}

void ObjectCache::invalidate(vtkObject* subject, vtkObject* const* owner) {
  std::unique_lock lock(mutex_);
  const auto entry = entries_.find(subject);
  if (entry == entries_.end() || (owner != nullptr && entry->second->subject_.get() != owner)) {
    return;
  }
  std::shared_ptr<ObjectCacheEntry> removed = std::move(entry->second);
  entries_.erase(entry);
  const bool hasLostReader = removed->reader_ && removed->reader_->expired();
  lock.unlock();
  removed.reset();
  onEviction_(/*mayReuseBuffers=*/!hasLostReader);
}

void ObjectCache::clear() {
  const std::lock_guard lock(mutex_);
  std::exchange(entries_, {});
  const auto takeObservers = [](ObserverMap& shardObservers) {
    return std::exchange(shardObservers, {});
  };
  for (std::size_t shard = 0; shard < Sharded<ObserverMap>::kShardCount; ++shard) {
    for (const auto& [object, observer] : observers_.withShardLock(shard, takeObservers)) {
      object->RemoveObserver(observer);
    }
  }
}

}  // namespace gpuhist
