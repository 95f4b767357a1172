#pragma once

#include "core/axis/BinLocator.h"

namespace gpuhist {

/// Defines the binning rule by converting `edgeKeys` exactly to keys of the sample `type`. Sets the
/// range and thresholds of the locator, but not the parameters of its bin estimate.
BinLocator computeThresholds(const EdgeKeys& edgeKeys, ValueType type);

}  // namespace gpuhist
