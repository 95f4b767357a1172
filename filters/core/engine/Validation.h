#pragma once

#include <string>
#include <vector>

#include "core/axis/HistogramOptions.h"

namespace gpuhist {

/// Throws `InvalidArgumentError` if an option that is in use is invalid regardless of the data.
void validate(const HistogramOptions& options);

/// Throws `InvalidArgumentError` unless `edges` has at least two values, is strictly increasing and
/// has no NaN.
void validateEdges(const std::string& property, const std::vector<double>& edges);

}  // namespace gpuhist
