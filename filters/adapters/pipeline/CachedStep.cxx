#include "adapters/pipeline/CachedStep.h"

#include <algorithm>
#include <map>
#include <stdexcept>
#include <utility>

#include "adapters/pipeline/BatchColumns.h"

namespace gpuhist {
namespace {

constexpr std::size_t kMaxRetainedGridEntries = 1 << 14;

bool isSmallGrid(const SeparableGrid* separableGrid) {
  return separableGrid != nullptr &&
         std::ranges::all_of(separableGrid->tables, [](const auto& table) {
           return table.size() <= kMaxRetainedGridEntries;
         });
}

/// Replaces each distinct column by `transform(column)`, in the order of first occurrence.
InputColumns transformColumns(InputColumns inputColumns, auto transform) {
  std::map<ColumnPtr, ColumnPtr> replacements;
  for (ColumnBatch& batch : inputColumns.batches) {
    forEachColumn(batch, [&](ColumnPtr& column) {
      ColumnPtr& replacement = replacements[column];
      if (!replacement) {
        replacement = transform(column);
      }
      column = replacement;
    });
  }
  return inputColumns;
}

class ProxyColumn final : public Column {
public:
  ProxyColumn(ColumnPtr target, bool isPermanent)
      : Column(target->type(), target->size()),
        target_(std::move(target)),
        isPermanent_(isPermanent) {}

  const void* read(std::uint64_t first, std::size_t count, void* scratch) const override {
    if (!target_) {
      throw std::logic_error("A proxy column was read while detached.");
    }
    return target_->read(first, count, scratch);
  }

  const SeparableGrid* separableGrid() const override {
    return target_ ? target_->separableGrid() : nullptr;
  }

  void setTarget(ColumnPtr target) const {
    if (!isPermanent_) {
      target_ = std::move(target);
    }
  }

private:
  mutable ColumnPtr target_;
  bool isPermanent_;
};

}  // namespace

CachedStep::CachedStep(InputColumns loaded, bool retainsGrids) {
  loaded.blocks.reset();
  inputColumns_ = transformColumns(std::move(loaded), [&](const ColumnPtr& column) {
    return columns_.emplace_back(std::make_shared<ProxyColumn>(
        column, retainsGrids && isSmallGrid(column->separableGrid())));
  });
}

void CachedStep::attach(const InputColumns& loaded) {
  std::size_t index = 0;
  transformColumns(loaded, [&](const ColumnPtr& column) {
    static_cast<const ProxyColumn&>(*columns_.at(index++)).setTarget(column);
    return column;
  });
}

void CachedStep::detach() {
  for (const auto& column : columns_) {
    static_cast<const ProxyColumn&>(*column).setTarget(nullptr);
  }
}

std::uint64_t CachedStep::getByteCount() const {
  std::uint64_t byteCount = 0;
  for (const auto& column : columns_) {
    byteCount += column->size() * getValueSize(column->type());
  }
  return byteCount;
}

bool CachedStep::hasNarrowAxis() const {
  return std::ranges::any_of(inputColumns_.batches, [](const ColumnBatch& batch) {
    return getValueSize(batch.tuples.axes.front()->type()) <= 2;
  });
}

}  // namespace gpuhist
