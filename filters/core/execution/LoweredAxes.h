#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/axis/ResolvedAxis.h"
#include "core/backend/Backend.h"

namespace gpuhist {

/// Any number of axes of any kind, in the form that the back ends take. More than
/// `kMaxBackendAxisCount` axes become a single axis over a generated column of linear bin indices.
class LoweredAxes {
public:
  /// `axes` have at most `kMaxBins` bins in total.
  LoweredAxes(const std::vector<ResolvedAxis>& axes, bool clampOutliers);

  std::uint32_t binCount() const { return binCount_; }
  /// `tuples` has one column for each axis. The result is valid during this object's lifetime.
  BinMapping makeBinMapping(const TupleColumns& tuples) const;

private:
  std::vector<EdgeKeys> edgeKeys_;
  std::optional<EdgeKeys> linearIndexEdgeKeys_;
  std::uint32_t binCount_ = 1;
  bool clampOutliers_;
};

}  // namespace gpuhist
