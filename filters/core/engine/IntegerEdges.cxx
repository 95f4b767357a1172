#include "core/engine/IntegerEdges.h"

#include <algorithm>
#include <cmath>

#include "core/axis/EdgeGeneration.h"
#include "core/engine/BinCountRules.h"

namespace gpuhist {
namespace {

/// `integers` is inclusive. Edges are half-integers where doubles can represent those.
PooledVector<double> makeLinearEdges(Range integers, double binCount, bool centered) {
  const double integerCount = integers.high - integers.low + 1;
  // Shifting `start` for `centered` can add one bin.
  double width = std::max(std::round(integerCount / binCount),
                          std::ceil(integerCount / (kMaxRuleBinCount - (centered ? 1 : 0))));
  const double first = integers.low - (centered ? std::floor((width - 1) / 2) : 0);
  const double maxMagnitude = std::max(-first, integers.high) + 2 * width;
  // All multiples of `spacing` up to `maxMagnitude` are doubles, so no edge is rounded.
  const double spacing = std::ldexp(1.0, std::ilogb(maxMagnitude) - 52);
  width = std::ceil(width / spacing) * spacing;
  const double start = spacing < 1 ? first - 0.5 : std::floor(first / spacing) * spacing;
  PooledVector<double> edges{start};
  while (edges.back() <= integers.high) {
    edges.push_back(edges.back() + width);
  }
  return edges;
}

}  // namespace

PooledVector<double> makeIntegerEdges(Range range, bool includesUpper, const AxisScale& scale,
                                      std::int64_t binCount, bool centered) {
  const Range integers{std::ceil(range.low),
                       includesUpper ? std::floor(range.high) : std::ceil(range.high) - 1};
  if (integers.low > integers.high || std::max(-integers.low, integers.high) > 0x1p64) {
    return {};
  }
  if (scale.kind == Scale::Linear) {
    return makeLinearEdges(integers, static_cast<double>(binCount), centered);
  }
  // Moving an edge to the half-integer below its ceiling keeps every integer in its bin.
  PooledVector<double> edges =
      makeIncreasingUniformEdges(widenDegenerateRange(range, scale), scale, binCount, centered);
  for (double& edge : edges) {
    edge = std::clamp(std::ceil(edge), integers.low, integers.high + 1) - 0.5;
  }
  edges.front() = integers.low - 0.5;
  edges.back() = integers.high + 0.5;
  edges.erase(std::ranges::unique(edges).begin(), edges.end());
  edges.resize(edges.size() > 1 ? edges.size() : 0);
  return edges;
}

}  // namespace gpuhist
