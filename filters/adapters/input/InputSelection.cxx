#include "adapters/input/InputSelection.h"

#include <tuple>

namespace gpuhist {

bool isSameExceptOrigin(const InputSelection& left, const InputSelection& right) {
  const auto tieMembers = [](const InputSelection& selection) {
    return std::tie(selection.axes, selection.positionAssociation, selection.weight, selection.mask,
                    selection.weightByCellSize, selection.calculateAverages,
                    selection.statisticArrays);
  };
  return tieMembers(left) == tieMembers(right);
}

bool isSameSelection(const InputSelection& left, const InputSelection& right) {
  return left.origin == right.origin && isSameExceptOrigin(left, right);
}

}  // namespace gpuhist
