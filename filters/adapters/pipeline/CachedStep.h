#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "adapters/pipeline/ColumnBuilder.h"
#include "core/column/ColumnId.h"

namespace gpuhist {

/// Proxy columns for one time step. They outlive the input's data, and so do the results and the
/// device buffers that are cached under their identity.
class CachedStep {
public:
  /// Starts attached to `loaded`. With `retainsGrids`, small separable grids are never detached.
  CachedStep(InputColumns loaded, bool retainsGrids);

  const InputColumns& getInputColumns() const { return inputColumns_; }
  ColumnIds getColumnIds() const { return {columns_.begin(), columns_.end()}; }
  /// Forwards reads to `loaded`, which must have the checksum of the constructor's argument.
  void attach(const InputColumns& loaded);
  /// Call before the input executes again.
  void detach();

  std::uint64_t getByteCount() const;
  /// Whether the first axis has 8 or 16 bits, and so has a table of counts by value.
  bool hasNarrowAxis() const;

private:
  std::vector<ColumnPtr> columns_;  ///< The proxies, without duplicates.
  InputColumns inputColumns_;
};

}  // namespace gpuhist
