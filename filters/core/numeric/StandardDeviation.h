#pragma once

#include "core/numeric/ExactSums.h"

namespace gpuhist {

/// The population standard deviation of each bin, from the exact sums of w, w v and w v^2. The
/// variance is computed in integers, so a large mean causes no cancellation error. NaN where the
/// weights sum to zero, or negative weights make the variance negative.
PooledVector<double> computeStandardDeviations(const ExactSums& weights, ExactSums firstMoments,
                                               ExactSums secondMoments);

}  // namespace gpuhist
