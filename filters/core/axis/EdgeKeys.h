#pragma once

#include <cstdint>
#include <initializer_list>
#include <iterator>

#include "core/base/OrderedKey.h"
#include "core/base/PooledVector.h"

namespace gpuhist {

/// The exact edges of one axis. Bin i contains the values v with edge[i] <= v < edge[i + 1].
struct EdgeKeys {
  /// The type that `keys` encode. Samples may be of any type.
  ValueType type = ValueType::Float64;
  /// At least two, non-decreasing and not NaN. If the samples have the same type and it is not
  /// Float64, keys are compared directly, so that -0 is less than +0.
  PooledVector<OrderedKey> keys;
  /// Whether the last bin includes its upper edge.
  bool includesUpper = true;

  template <class Edges = std::initializer_list<double>>
  static EdgeKeys fromEdges(const Edges& edges, bool includesUpper) {
    // Adding 0.0 converts -0 to +0.
    const auto keyAt = [edgeData = std::data(edges)](std::size_t i) -> OrderedKey {
      return encodeKey(edgeData[i] + 0.0);
    };
    return {ValueType::Float64, tabulate(edges.size(), keyAt), includesUpper};
  }

  bool operator==(const EdgeKeys&) const = default;
  std::uint32_t binCount() const { return static_cast<std::uint32_t>(keys.size() - 1); }
};

}  // namespace gpuhist
