#include "core/axis/Grouping.h"

#include <cmath>

namespace gpuhist {

std::vector<double> Grouping::computeEdges() const {
  const double first = groups.front().coordinate;
  const double last = groups.back().coordinate;
  if (groups.size() == 1) {
    const double half = std::fmax(0.5, std::abs(first) * 1e-6);
    return {first - half, first + half};
  }
  std::vector<double> edges{first - (groups[1].coordinate - first) / 2};
  for (std::size_t index = 1; index < groups.size(); ++index) {
    edges.push_back(groups[index - 1].coordinate / 2 + groups[index].coordinate / 2);
  }
  edges.push_back(last + (last - edges.back()));
  return edges;
}

Grouping makeTimeGrouping(const std::vector<double>& times) {
  Grouping grouping{"time", "Time", "time steps", {}};
  for (std::size_t step = 0; step < times.size(); ++step) {
    grouping.groups.push_back({times[step], {step}});
  }
  return grouping;
}

}  // namespace gpuhist
