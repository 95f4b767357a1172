#include "adapters/input/InputCache.h"

#include <vtkDataArray.h>
#include <vtkDataObject.h>
#include <vtkDataSetAttributes.h>

#include <algorithm>
#include <atomic>

#include "core/base/Hash.h"

namespace gpuhist {
namespace {

constexpr std::size_t kMaxEntryCount = 64;
/// The limit for selections that differ only in origin, so that repeated updates with a new origin
/// do not evict the entries of other filters.
constexpr std::size_t kMaxOriginCount = 4;

std::uint64_t getModificationTime(vtkDataObject* input) {
  return input != nullptr ? input->GetMTime() : 0;
}

std::uint64_t allocateSerialNumber() {
  static std::atomic<std::uint64_t> last{0};
  return ++last;
}

}  // namespace

InputCache::ScopedLock::ScopedLock(ObjectCache& cache, vtkDataObject* input)
    : inputCache_(cache.getOrCreate<InputCache>(input)), lock_(inputCache_->mutex_) {
  if (!inputCache_->isCurrent()) {
    lock_ = {};
    inputCache_.reset();
    cache.invalidate(input);
    inputCache_ = cache.getOrCreate<InputCache>(input);
    lock_ = std::unique_lock(inputCache_->mutex_);
  }
}

InputCache::InputCache(ObjectCache& cache, vtkDataObject* input)
    : ObjectCacheEntry(cache, input),
      input_(input),
      modificationTime_(getModificationTime(input)),
      serial_(allocateSerialNumber()),
      leaves_(findLeaves(input, *this)) {}

InputCache::~InputCache() = default;

vtkFieldData* InputCache::getAttributes(const Leaf& leaf, int association) {
  // VTK uses the same values for associations and attribute types.
  vtkFieldData* arrays = leaf.data->GetAttributesAsFieldData(association);
  observe(arrays);
  return arrays;
}

vtkAbstractArray* InputCache::getArray(const Leaf& leaf, int association, const std::string& name) {
  vtkFieldData* arrays = getAttributes(leaf, association);
  if (name.empty()) {
    auto* active = vtkDataSetAttributes::SafeDownCast(arrays);
    return active != nullptr ? active->GetScalars() : nullptr;
  }
  return arrays != nullptr ? arrays->GetAbstractArray(name.c_str()) : nullptr;
}

void InputCache::observeArray(vtkDataArray& array) {
  if (observe(&array)) {
    const ArrayFingerprint fingerprint{
        &array, array.HasStandardMemoryLayout() ? array.GetVoidPointer(0) : nullptr,
        array.GetNumberOfValues()};
    fingerprints_.withLock(&array, [&](std::vector<ArrayFingerprint>& fingerprints) {
      fingerprints.push_back(fingerprint);
    });
  }
}

vtkSmartPointer<vtkDataArray> InputCache::getOrConvertArray(
    const Leaf& leaf, vtkDataArray& source, std::optional<int> component,
    const std::function<vtkSmartPointer<vtkDataArray>()>& convert) {
  vtkSmartPointer<vtkDataArray>& array = convertedArrays_[{&leaf, &source, component}];
  if (array == nullptr) {
    array = convert();
  }
  return array;
}

std::optional<InputColumns> InputCache::findInputColumns(const InputSelection& selection,
                                                         Collectives& ranks) {
  const auto entry = std::ranges::find_if(entries_, [&](const CacheEntry& candidate) {
    return candidate.rankCount == ranks.count() && isSameSelection(candidate.selection, selection);
  });
  const Collectives::Range versions =
      ranks.allReduceMinMax(entry != entries_.end() ? entry->globalVersion : 0);
  if (versions.minimum == 0 || versions.minimum != versions.maximum) {
    return std::nullopt;
  }
  entries_.splice(entries_.begin(), entries_, entry);
  return entry->inputColumns;
}

InputColumns InputCache::buildAndCacheColumns(const InputSelection& selection, Collectives& ranks,
                                              const std::function<InputColumns()>& buildColumns) {
  std::uint64_t hash = 0;
  for (const std::uint64_t serial : ranks.gather(std::vector{serial_})) {
    hash = combineHash(hash, serial);
  }
  if (const auto globalVersion = static_cast<std::int64_t>(hash | 1);
      globalVersion != globalVersion_) {
    globalVersion_ = globalVersion;
    collectiveResults_.clear();
  }
  InputColumns inputColumns = buildColumns();
  evictEntries(selection);
  entries_.push_front({selection, ranks.count(), globalVersion_, inputColumns});
  return inputColumns;
}

ColumnPtr InputCache::getOrCreateColumn(const std::string& cacheKey,
                                        const std::vector<unsigned int>& leaves,
                                        const std::function<ColumnPtr()>& createColumn) {
  std::weak_ptr<const Column>& cachedColumn = columns_[{cacheKey, leaves}];
  ColumnPtr column = cachedColumn.lock();
  if (!column) {
    cachedColumn = column = createColumn();
  }
  return column;
}

bool InputCache::isCurrent() {
  const auto isUnchanged = [](const ArrayFingerprint& fingerprint) {
    return fingerprint.array->GetNumberOfValues() == fingerprint.valueCount &&
           (fingerprint.values == nullptr ||
            fingerprint.array->GetVoidPointer(0) == fingerprint.values);
  };
  std::atomic<bool> current{getModificationTime(input_) == modificationTime_};
  constexpr std::size_t kShards = decltype(fingerprints_)::kShardCount;
  const std::size_t grain = kShards * kLeavesPerTask / std::max<std::size_t>(leaves_.size(), 1) + 1;
  parallelFor(kShards, grain, [&](std::uint64_t shard, std::uint64_t end) {
    for (; shard < end; ++shard) {
      fingerprints_.withShardLock(shard, [&](const std::vector<ArrayFingerprint>& fingerprints) {
        if (!std::ranges::all_of(fingerprints, isUnchanged)) {
          current = false;
        }
      });
    }
  });
  return current;
}

void InputCache::evictEntries(const InputSelection& selection) {
  std::size_t originCount = 0;
  entries_.remove_if([&](const CacheEntry& entry) {
    return isSameSelection(entry.selection, selection) ||
           (isSameExceptOrigin(entry.selection, selection) && ++originCount >= kMaxOriginCount);
  });
  if (entries_.size() >= kMaxEntryCount) {
    entries_.pop_back();
  }
  std::erase_if(columns_, [](const auto& item) { return item.second.expired(); });
}

}  // namespace gpuhist
