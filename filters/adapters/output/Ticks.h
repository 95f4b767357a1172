#pragma once

#include <string>
#include <vector>

#include "core/table/HistogramMetadata.h"

namespace gpuhist {

struct Tick {
  double value = 0;
  std::string text;      ///< Empty for a minor tick.
  std::string exponent;  ///< Drawn as a superscript after `text`.
};

/// Returns increasing ticks at round values in data units. At most about `labelCount` have labels.
std::vector<Tick> computeTicks(const AxisMetadata& axis, int labelCount);

}  // namespace gpuhist
