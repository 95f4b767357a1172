#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/geometry/Vectors.h"

namespace gpuhist {

struct PolyhedronFace {
  std::span<const std::int64_t> pointIds;
  Points points;
};

/// `corners` are the distinct points of `faces`. The faces may have any winding, may meet at
/// T-junctions, and may form several closed surfaces.
double computePolyhedronVolume(const Points& corners, const std::vector<PolyhedronFace>& faces);

}  // namespace gpuhist
