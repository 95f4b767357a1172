#pragma once

#include <cstddef>

#include "core/axis/AxisScale.h"
#include "core/base/PooledVector.h"

namespace gpuhist {

/// Widens a zero-length range by half a scale unit at each end. Other ranges are unchanged.
Range widenDegenerateRange(Range range, const AxisScale& scale);

/// The edges of `count` bins that are uniform in scale units. Empty if the edges are not distinct
/// in double precision.
PooledVector<double> makeUniformEdges(Range range, const AxisScale& scale, std::size_t count,
                                      bool centered);

/// As `makeUniformEdges`, but widens `range` until the edges are strictly increasing.
PooledVector<double> makeIncreasingUniformEdges(Range range, const AxisScale& scale,
                                                std::size_t count, bool centered);

/// Bins of a fixed width in scale units, from the lower bound of a range until it is covered.
class FixedWidthBins {
public:
  FixedWidthBins(Range range, const AxisScale& scale, double width, bool centered);
  /// One bin centered on each integer.
  static FixedWidthBins makeUnitBins(Range range);

  /// May exceed the bin limit, so check it before `edges`.
  double count() const { return count_; }
  /// Empty if the edges are not distinct in double precision.
  PooledVector<double> edges() const;

private:
  Range range_;
  AxisScale scale_;
  double width_;
  bool centered_;
  double start_ = 0;
  double count_ = 1;
  bool endsAtUpperBound_ = false;
  bool isRepresentable_ = true;
};

PooledVector<double> computeCenters(const PooledVector<double>& edges, const AxisScale& scale);

}  // namespace gpuhist
