#pragma once

#include <string>
#include <vector>

#include "core/axis/HistogramOptions.h"

namespace gpuhist {

struct Histogram;

/// The display properties of one axis of a chart or a grid.
struct AxisMetadata {
  std::string title;
  Scale scale = Scale::Linear;
  double linearThreshold = 1;
  /// The displayed range, which is finite even if an outer edge is infinite.
  double low = 0;
  double high = 1;

  /// Converts `value` to scale units.
  double toScaleUnits(double value) const;
  /// Returns the normalized position of `value`: 0 at `low`, 1 at `high`.
  double computeNormalizedPosition(double value) const;
};

struct HistogramMetadata {
  std::vector<AxisMetadata> axes;  ///< The grouping first, unless the steps are pooled.
  std::string valueTitle;          ///< The quantity in the column "bin_values".
};

/// Field data: the title of each axis, followed by the value title.
constexpr const char* kAxisTitles = "axis_titles";
/// Field data: each axis's scale, linear threshold, lower bound and upper bound. They are the
/// components of one tuple, so that a client can read them from the ranges that the server reports.
constexpr const char* kAxisScales = "axis_scales";
/// Field data of a 2D grid: the minimum and the maximum nonzero bin value, as one tuple.
constexpr const char* kNonzeroRange = "shown_range";

/// `axisTitles` has one element for each axis of `histogram`. `weightTitle` is empty if the
/// histogram is unweighted.
HistogramMetadata makeHistogramMetadata(const Histogram& histogram, const HistogramOptions& options,
                                        std::vector<std::string> axisTitles,
                                        const std::string& weightTitle);

/// Decodes the values of `kAxisTitles` and `kAxisScales`. Returns no axes if they are invalid.
HistogramMetadata decodeHistogramMetadata(const std::vector<std::string>& titles,
                                          const std::vector<double>& scales);

}  // namespace gpuhist
