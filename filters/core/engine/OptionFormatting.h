#pragma once

#include <string>
#include <vector>

#include "core/axis/HistogramOptions.h"

namespace gpuhist {

/// Returns the shortest string that parses to the same double.
std::string formatNumber(double value);

/// Formats a property for an error message, such as "XBinWidth = 0.5".
std::string formatProperty(const std::string& property, double value);
/// Long lists are truncated.
std::string formatProperty(const std::string& property, const std::vector<double>& values);

/// Formats the property that determines the bin count of `axis`.
std::string formatBinningProperty(const AxisOptions& axis);

/// Joins the `formatBinningProperty` strings of all axes.
std::string formatBinningProperties(const HistogramOptions& options);

}  // namespace gpuhist
