#pragma once

#include <vtkSmartPointer.h>

#include <cstdint>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <tuple>
#include <unordered_map>
#include <utility>
#include <vector>

#include "adapters/cache/ObjectCache.h"
#include "adapters/cache/Sharded.h"
#include "adapters/input/InputColumns.h"
#include "adapters/input/Leaves.h"
#include "core/distributed/Collectives.h"

class vtkAbstractArray;
class vtkDataArray;
class vtkFieldData;

namespace gpuhist {

class Geometry;

/// The cached data of one input, valid while that input is unmodified. It observes every object
/// that is accessed through it.
class InputCache final : public ObjectCacheEntry {
public:
  /// Provides exclusive access to the cache of `input`.
  class ScopedLock {
  public:
    ScopedLock(ObjectCache& cache, vtkDataObject* input);
    InputCache& operator*() const { return *inputCache_; }
    InputCache* operator->() const { return inputCache_.get(); }

  private:
    std::shared_ptr<InputCache> inputCache_;
    std::unique_lock<std::mutex> lock_;
  };

  InputCache(ObjectCache& cache, vtkDataObject* input);
  ~InputCache() override;

  const std::vector<Leaf>& leaves() const { return leaves_; }

  // The next three functions are thread-safe while the caller holds the `ScopedLock`.
  /// Null if `leaf` does not support `association`.
  vtkFieldData* getAttributes(const Leaf& leaf, int association);
  /// Null if the array is missing. An empty `name` selects the active scalars.
  vtkAbstractArray* getArray(const Leaf& leaf, int association, const std::string& name);
  /// Observes `array` and records its fingerprint. Call it instead of `observe` before reading
  /// values.
  void observeArray(vtkDataArray& array);

  /// The cache entry for the geometry of `leaf`; null until `getGeometry` fills it.
  std::shared_ptr<Geometry>& getGeometryEntry(const Leaf& leaf) { return geometries_[&leaf]; }

  /// The cached result of `convert`, which extracts `component` from `source`, or interpolates
  /// `source` if `component` is unset.
  vtkSmartPointer<vtkDataArray> getOrConvertArray(
      const Leaf& leaf, vtkDataArray& source, std::optional<int> component,
      const std::function<vtkSmartPointer<vtkDataArray>()>& convert);

  /// The cached columns for `selection`, if all ranks have them from the same call. Collective.
  std::optional<InputColumns> findInputColumns(const InputSelection& selection, Collectives& ranks);
  /// Caches and returns the result of `buildColumns`, which may call the functions below.
  /// Collective.
  InputColumns buildAndCacheColumns(const InputSelection& selection, Collectives& ranks,
                                    const std::function<InputColumns()>& buildColumns);

  /// A value that changes when the input of any rank changes.
  std::int64_t getGlobalVersion() const { return globalVersion_; }

  /// The cached result for `key`. If any rank has a cache miss, all call `compute`.
  /// Collective.
  template <class Result, class Function>
  std::shared_ptr<const Result> getOrComputeCollective(const std::string& key, Collectives& ranks,
                                                       Function compute) {
    if (ranks.any(!collectiveResults_.contains(key))) {
      auto result = std::make_shared<const Result>(compute());
      if (collectiveResults_.size() >= kMaxCollectiveResultCount) {
        collectiveResults_.clear();
      }
      collectiveResults_[key] = std::move(result);
    }
    return std::static_pointer_cast<const Result>(collectiveResults_.at(key));
  }

  /// The cached column for `cacheKey` and `leaves`, or the result of `createColumn` if it has
  /// expired.
  ColumnPtr getOrCreateColumn(const std::string& cacheKey, const std::vector<unsigned int>& leaves,
                              const std::function<ColumnPtr()>& createColumn);

private:
  static constexpr std::size_t kMaxCollectiveResultCount = 8;

  /// Detects reallocation, because VTK resizes an array without marking it as modified.
  struct ArrayFingerprint {
    vtkDataArray* array;
    const void* values;  ///< Null unless the values are contiguous.
    std::int64_t valueCount;
  };
  struct CacheEntry {
    InputSelection selection;
    int rankCount;
    std::int64_t globalVersion;
    InputColumns inputColumns;
  };

  bool isCurrent();
  void evictEntries(const InputSelection& selection);

  std::mutex mutex_;
  vtkDataObject* input_;
  std::uint64_t modificationTime_;
  std::uint64_t serial_;
  std::int64_t globalVersion_ = 0;
  std::vector<Leaf> leaves_;
  Sharded<std::vector<ArrayFingerprint>> fingerprints_;
  std::unordered_map<const Leaf*, std::shared_ptr<Geometry>> geometries_;
  std::map<std::tuple<const Leaf*, vtkDataArray*, std::optional<int>>,
           vtkSmartPointer<vtkDataArray>>
      convertedArrays_;
  std::map<std::string, std::shared_ptr<const void>> collectiveResults_;
  std::map<std::pair<std::string, std::vector<unsigned int>>, std::weak_ptr<const Column>> columns_;
  std::list<CacheEntry> entries_;  ///< Most recently used first. The entries own the columns.
};

}  // namespace gpuhist
