#include "core/execution/LoweredAxes.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "core/axis/BinLocator.h"
#include "core/axis/HistogramOptions.h"
#include "core/column/Tiles.h"
#include "core/execution/CachingPassRunner.h"

namespace gpuhist {
namespace {

// A linear index is a float, so that NaN, underflow (-inf) and overflow (+inf) are encoded as
// values that the back ends already count in those categories.
using IndexLimits = std::numeric_limits<float>;
static_assert(kMaxBins <= std::int64_t{1} << IndexLimits::digits);

EdgeKeys lowerAxis(const ResolvedAxis& axis, const IntervalAxis& interval) {
  return EdgeKeys::fromEdges(axis.edges, interval.includesUpper);
}

/// Returns the linear index after appending an axis that varies faster than those in `outerIndex`.
/// NaN on any axis takes precedence over underflow, and underflow over overflow.
template <class T>
float appendAxisIndex(float outerIndex, T value, const BinLocator& locator, bool clampOutliers) {
  if (std::isnan(outerIndex) || std::isnan(value)) {
    return IndexLimits::quiet_NaN();
  }
  const float firstBin = outerIndex * static_cast<float>(locator.binCount);
  const OrderedKey key = encodeKey(value);
  if (locator.containsKey(key)) {
    return firstBin + static_cast<float>(locator.findBin(value));
  }
  using enum BinLocator::OutOfRangeMode;
  const bool isUnderflow =
      locator.outside == ByKey ? key < locator.lowKey : locator.outside == AllUnder;
  if (clampOutliers) {
    return firstBin + static_cast<float>(isUnderflow ? 0 : locator.binCount - 1);
  }
  return isUnderflow || outerIndex < 0 ? -IndexLimits::infinity() : IndexLimits::infinity();
}

ColumnPtr makeLinearIndexColumn(const std::vector<ColumnPtr>& columns,
                                const std::vector<EdgeKeys>& edgeKeys, bool clampOutliers) {
  constexpr std::uint32_t kMaxLookupCellCount = 1U << 12;
  std::vector<BinLocator> locators;
  locators.reserve(columns.size());
  for (std::size_t axis = 0; axis < columns.size(); ++axis) {
    locators.push_back(makeLocator(edgeKeys[axis], columns[axis]->type(), kMaxLookupCellCount));
  }
  auto fill = [columns, locators = std::move(locators), clampOutliers](
                  std::uint64_t first, std::size_t count, void* out) {
    auto* indices = static_cast<float*>(out);
    std::fill_n(indices, count, 0.0F);
    for (std::size_t axis = columns.size(); axis-- > 0;) {
      const auto appendTile = [&](const auto* values, std::size_t offset, std::size_t length) {
        for (std::size_t i = 0; i < length; ++i) {
          float& index = indices[offset + i];
          index = appendAxisIndex(index, values[i], locators[axis], clampOutliers);
        }
      };
      visitType(columns[axis]->type(), [&](auto zero) {
        forEachTile<decltype(zero)>(*columns[axis], first, count, appendTile);
      });
    }
  };
  return makeGeneratedColumn(ValueType::Float32, columns.front()->size(), std::move(fill));
}

}  // namespace

LoweredAxes::LoweredAxes(const std::vector<ResolvedAxis>& axes, bool clampOutliers)
    : clampOutliers_(clampOutliers) {
  for (const ResolvedAxis& axis : axes) {
    edgeKeys_.push_back(
        std::visit([&axis](const auto& kind) { return lowerAxis(axis, kind); }, axis.kind));
    binCount_ *= edgeKeys_.back().binCount();
  }
  if (axes.size() > kMaxBackendAxisCount) {
    linearIndexEdgeKeys_ = EdgeKeys::fromEdges(
        tabulate(binCount_ + 1, [](std::size_t index) { return static_cast<double>(index); }),
        false);
  }
}

BinMapping LoweredAxes::makeBinMapping(const TupleColumns& tuples) const {
  BinMapping mapping{tuples, {}, clampOutliers_};
  if (linearIndexEdgeKeys_) {
    mapping.tuples.axes = {makeLinearIndexColumn(tuples.axes, edgeKeys_, clampOutliers_)};
    mapping.edgeKeys = {&*linearIndexEdgeKeys_};
    return mapping;
  }
  for (const EdgeKeys& keys : edgeKeys_) {
    mapping.edgeKeys.push_back(&keys);
  }
  return mapping;
}

}  // namespace gpuhist
