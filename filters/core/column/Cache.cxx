#include "core/column/Cache.h"

#include <algorithm>
#include <ranges>

namespace gpuhist {
namespace {

/// Bounds the lookup time, and the memory that a drag fills with results that are never reused.
constexpr std::ptrdiff_t kMaxEntriesPerColumn = 32;

auto findEntries(auto& entries, const ColumnId& column) {
  const auto [first, end] = entries.equal_range(column.getAddress());
  return std::ranges::subrange(first, end) | std::views::values;
}

}  // namespace

bool Cache::Entry::isExpired() const {
  return columns.empty() || std::ranges::any_of(columns, &ColumnId::isExpired);
}

void Cache::visitEntries(const ColumnIds& columns, const std::function<bool(const Entry&)>& visit) {
  const std::lock_guard lock(mutex_);
  for (Entry& entry : findEntries(entries_, columns.front())) {
    if (entry.columns == columns && visit(entry)) {
      entry.lastUse = ++useCount_;
    }
  }
}

void Cache::insert(Entry entry) {
  const std::lock_guard lock(mutex_);
  auto siblings = findEntries(entries_, entry.columns.front());
  if (std::ranges::distance(siblings) >= kMaxEntriesPerColumn) {
    const auto oldest = std::ranges::min_element(siblings, {}, &Entry::lastUse).base();
    byteCount_ -= oldest->second.byteCount;
    entries_.erase(oldest);
  }
  entry.lastUse = ++useCount_;
  const Column* address = entry.columns.front().getAddress();
  byteCount_ += entries_.emplace(address, std::move(entry))->second.byteCount;
}

std::vector<Cache::Entry> Cache::extractEntries(
    const std::function<bool(const Entry&)>& predicate) {
  std::vector<Entry> extracted;
  const std::lock_guard lock(mutex_);
  for (auto item = entries_.begin(); item != entries_.end();) {
    if (predicate(item->second)) {
      byteCount_ -= extracted.emplace_back(std::move(item->second)).byteCount;
      item = entries_.erase(item);
    } else {
      ++item;
    }
  }
  return extracted;
}

void Cache::expire(const ColumnId& column) {
  const std::lock_guard lock(mutex_);
  for (Entry& entry : findEntries(entries_, column)) {
    entry.columns.clear();
  }
}

bool Cache::hasExpired() const {
  const std::lock_guard lock(mutex_);
  return std::ranges::any_of(entries_ | std::views::values, &Entry::isExpired);
}

void Cache::releaseExpired() {
  // A released value may be a derived column, whose own entries then expire.
  while (!extractEntries(&Entry::isExpired).empty()) {
  }
}

void Cache::shrinkTo(std::uint64_t byteCount) {
  const std::lock_guard lock(mutex_);
  if (byteCount_ <= byteCount) {
    return;
  }
  std::uint64_t liveByteCount = 0;
  std::vector<decltype(entries_)::iterator> candidates;
  for (auto item = entries_.begin(); item != entries_.end(); ++item) {
    if (const Entry& entry = item->second; !entry.isExpired()) {
      liveByteCount += entry.byteCount;
      if (entry.byteCount > 0 && entry.value.use_count() == 1) {
        candidates.push_back(item);
      }
    }
  }
  std::ranges::sort(candidates, {}, [](const auto& item) { return item->second.lastUse; });
  for (auto item = candidates.begin(); item != candidates.end() && liveByteCount > byteCount;
       ++item) {
    liveByteCount -= (*item)->second.byteCount;
    byteCount_ -= (*item)->second.byteCount;
    entries_.erase(*item);
  }
}

std::uint64_t Cache::getByteCount() const {
  const std::lock_guard lock(mutex_);
  return byteCount_;
}

}  // namespace gpuhist
