#pragma once

#include <cstddef>
#include <variant>

#include "core/base/PooledVector.h"

namespace gpuhist {

/// Bin i contains the values v with edges[i] <= v < edges[i + 1].
struct IntervalAxis {
  bool includesUpper = true;  ///< Whether the last bin includes its upper edge.
};

/// The rule that assigns values to bins. `LoweredAxes` converts each kind to kernel arguments.
using AxisKind = std::variant<IntervalAxis>;

/// An axis whose bins are known. Every kind has edges and centers, which are its coordinates in the
/// outputs.
struct ResolvedAxis {
  PooledVector<double> edges;
  /// The midpoint of each bin in scale units, converted to data units.
  PooledVector<double> centers;
  AxisKind kind;

  std::size_t binCount() const { return edges.size() - 1; }
};

}  // namespace gpuhist
