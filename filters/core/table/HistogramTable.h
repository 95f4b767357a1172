#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "core/axis/HistogramOptions.h"
#include "core/statistics/Histogram.h"
#include "core/table/HistogramMetadata.h"

namespace gpuhist {

struct NamedArray {
  using Values =
      std::variant<PooledVector<std::int64_t>, PooledVector<double>, std::vector<std::string>>;

  std::string name;
  Values values;
  std::size_t componentCount = 1;  ///< The components of a tuple are consecutive.
};

/// A histogram with its documented array names and order, for an adapter to adopt.
struct HistogramTable {
  /// One row for each bin. The first axis varies fastest, and the group slowest.
  std::vector<NamedArray> columns;
  /// The indices of the `columns` that are also cell arrays of a grid: "bin_values", then the
  /// statistics.
  std::vector<std::size_t> cellColumnIndices;
  std::vector<NamedArray> fieldData;
};

/// Returns `name` for a single axis, and otherwise appends "_x", "_y", "_z", "_3", "_4" and so on.
std::string appendAxisSuffix(const std::string& name, std::size_t axis, std::size_t axisCount);

/// Moves the arrays of `histogram`, which was computed with `options`, into a table.
HistogramTable makeHistogramTable(Histogram histogram, const HistogramOptions& options,
                                  const HistogramMetadata& metadata);

}  // namespace gpuhist
