#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace gpuhist {

/// A subset of the input that has its own bins, tuple counts and normalization.
struct Group {
  double coordinate = 0;           ///< The value in the grouping's table column.
  std::vector<std::size_t> steps;  ///< The indices of the `SampleSource` steps in this group.
};

/// The outermost dimension of a histogram. All groups have the same edges.
struct Grouping {
  std::string columnName;
  std::string title;
  std::string pluralNoun;  ///< Names the groups in error messages.
  /// In order of increasing coordinate. If empty, all steps are pooled.
  std::vector<Group> groups;

  bool isPooled() const { return groups.empty(); }
  /// Returns edges at the midpoints between the coordinates, mirrored about the first and the last
  /// coordinate. Requires at least one group.
  std::vector<double> computeEdges() const;
};

/// Returns one group for each step, whose time is the corresponding element of `times`.
Grouping makeTimeGrouping(const std::vector<double>& times);

}  // namespace gpuhist
