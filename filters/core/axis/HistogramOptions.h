#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "core/axis/Grouping.h"

namespace gpuhist {

/// The maximum total bin count of one output.
constexpr std::int64_t kMaxBins = std::int64_t{1} << 24;
/// The maximum memory for the exact sums and the statistics of those bins.
constexpr std::int64_t kMaxBinBytes = std::int64_t{4} << 30;

// Saved states store these values: only append enumerators.
enum class Scale { Linear, Log, Symlog };
enum class BinRule {
  Count,
  Width,
  Edges,
  Integers,
  EqualPopulation,
  Auto,
  FreedmanDiaconis,
  Sturges,
  Scott
};
enum class Accumulation { None, Ascending, Descending };

/// The options of one axis, not yet validated.
struct AxisOptions {
  /// The prefix of the property names in error messages, such as "" or "X".
  std::string prefix;
  Scale scale = Scale::Linear;
  double linearThreshold = 1;
  BinRule rule = BinRule::Count;
  std::int64_t binCount = 10;
  double binWidth = 1;
  std::vector<double> binEdges;
  bool useCustomRange = false;
  std::array<double, 2> customRange{0, 100};
  std::array<double, 2> percentileRange{0, 100};
  bool centerBins = false;
};

/// The options of a histogram with one or more axes, not yet validated.
struct HistogramOptions {
  std::vector<AxisOptions> axes;
  bool includeUpperBound = true;
  bool clampOutliers = false;
  /// If true, every batch has a weight column.
  bool weighted = false;
  bool normalize = false;
  bool density = false;
  Accumulation accumulation = Accumulation::None;
  /// Percentiles of the first axis.
  std::vector<double> percentiles;
  /// These arrays come last in the result, in this order. Other arrays precede them, sorted by
  /// name.
  std::vector<std::string> statisticArrays;
  /// Whether the table has the edges of each bin as columns.
  bool includeEdges = false;
  Grouping grouping;
};

}  // namespace gpuhist
