#include "adapters/selection/SelectionResolver.h"

#include <vtkAbstractArray.h>
#include <vtkDataObject.h>

#include <algorithm>
#include <cmath>
#include <format>
#include <limits>
#include <optional>
#include <utility>

#include "core/base/Errors.h"

namespace gpuhist {
namespace {

constexpr int kPoints = vtkDataObject::FIELD_ASSOCIATION_POINTS;
constexpr int kCells = vtkDataObject::FIELD_ASSOCIATION_CELLS;
constexpr int kPointsThenCells = vtkDataObject::FIELD_ASSOCIATION_POINTS_THEN_CELLS;
constexpr int kVertices = vtkDataObject::FIELD_ASSOCIATION_VERTICES;
constexpr int kRows = vtkDataObject::FIELD_ASSOCIATION_ROWS;
/// The order in which associations are searched if no property determines one.
constexpr std::array<int, 5> kSearchOrder{kPoints, kCells, kVertices, kRows,
                                          vtkDataObject::FIELD_ASSOCIATION_EDGES};
constexpr std::array<const char*, 7> kAssociationNames{
    "POINTS", "CELLS", "FIELD", "POINTS_THEN_CELLS", "VERTICES", "EDGES", "ROWS"};

std::string formatSourceProperty(const AxisSelection& axis) {
  constexpr std::array<const char*, 5> kNames{"Array", "X", "Y", "Z", "Radius"};
  const auto sourceIndex = std::to_underlying(axis.source);
  if (sourceIndex < 0 || sourceIndex >= std::ssize(kNames)) {
    throw InvalidArgumentError(std::format("{}Source is {}; expected Array, X, Y, Z or Radius.",
                                           axis.prefix, sourceIndex));
  }
  return std::format("{}Source \"{}\"", axis.prefix, kNames[sourceIndex]);
}

class SelectionResolver {
public:
  SelectionResolver(InputSelection selection, InputCache& inputCache, Collectives& ranks)
      : selection_(std::move(selection)), inputCache_(inputCache), ranks_(ranks) {}

  /// Processes the properties in order of their precedence for determining the association.
  InputSelection resolveSelection() {
    for (const AxisSelection& axis : selection_.axes) {
      if (axis.source == AxisSource::Array) {
        constrainByArray(getArrayPropertyName(axis), axis.array);
      }
    }
    if (usesPositions(selection_)) {
      constrainByPositions();
    }
    for (AxisSelection& axis : selection_.axes) {
      if (axis.source == AxisSource::Array && axis.array.name.empty()) {
        resolveActiveScalars(axis);
      }
    }
    constrainByArray("WeightArray", selection_.weight);
    constrainByArray("MaskArray", selection_.mask);
    const int association = association_ ? *association_ : findDefaultAssociation();
    selection_.weight.association = selection_.mask.association = association;
    for (AxisSelection& axis : selection_.axes) {
      axis.array.association = association;
      if (axis.source != AxisSource::Array) {
        resolvePositionAxis(axis);
      }
    }
    return selection_;
  }

private:
  static void checkAssociation(const std::string& property, int association) {
    if (association < 0 || association >= std::ssize(kAssociationNames)) {
      throw InvalidArgumentError(std::format(
          "{} has association {}; expected POINTS, CELLS, FIELD, VERTICES, EDGES or ROWS.",
          property, association));
    }
  }

  void constrainAssociation(int association, const std::string& property) {
    if (!association_) {
      association_ = association;
      determiningProperty_ = property;
    } else if (association != *association_) {
      throw InvalidArgumentError(
          std::format("{} must have the same association as {}.", property, determiningProperty_));
    }
  }

  void constrainByArray(const std::string& property, ArraySelection array) {
    if (array.name.empty()) {
      return;
    }
    checkAssociation(property, array.association);
    if (array.association == kPointsThenCells) {
      array.association =
          association_ ? *association_ : findAssociation(array.name).value_or(int{kPoints});
    }
    constrainAssociation(array.association, formatArrayProperty(property, array));
  }

  void constrainByPositions() {
    const auto& origin = selection_.origin;
    if (!std::ranges::all_of(origin, [](double x) { return std::isfinite(x); })) {
      throw InvalidArgumentError(std::format("Origin is ({}, {}, {}); expected finite coordinates.",
                                             origin[0], origin[1], origin[2]));
    }
    if (selection_.positionAssociation == PositionAssociation::Cells) {
      constrainAssociation(kCells, "PositionOf \"Cells\"");
    } else if (selection_.positionAssociation == PositionAssociation::Points) {
      const bool isGraph = association_ ? association_ == kVertices
                                        : hasElements(kVertices) && !hasElements(kPoints);
      constrainAssociation(isGraph ? kVertices : kPoints, "PositionOf \"Points\"");
    } else if (selection_.positionAssociation != PositionAssociation::Auto) {
      throw InvalidArgumentError(std::format("PositionOf is {}; expected Auto, Points or Cells.",
                                             std::to_underlying(selection_.positionAssociation)));
    }
  }

  void resolveActiveScalars(AxisSelection& axis) {
    int association = association_.value_or(axis.array.association);
    checkAssociation(getArrayPropertyName(axis), association);
    // POINTS is the default of an unset property, so it does not determine the association.
    if (!association_ && (association == kPoints || association == kPointsThenCells)) {
      association = findAssociation("").value_or(int{kPoints});
    }
    axis.array = {association, findActiveScalarsName(association)};
    constrainAssociation(association, formatArrayProperty(getArrayPropertyName(axis), axis.array));
  }

  /// The name of the active scalars of the first leaf, over all ranks, that has them. Collective.
  std::string findActiveScalarsName(int association) {
    std::int64_t index = std::numeric_limits<std::int64_t>::max();
    std::vector<std::string> names;
    for (const Leaf& leaf : inputCache_.leaves()) {
      if (vtkAbstractArray* scalars = inputCache_.getArray(leaf, association, "")) {
        index = leaf.flatIndex;
        names.emplace_back(scalars->GetName() != nullptr ? scalars->GetName() : "");
        break;
      }
    }
    if (ranks_.allReduceMinMax(index).minimum != index) {
      names.clear();
    }
    names = ranks_.gatherStrings(names);
    return names.empty() ? "" : names.front();
  }

  void resolvePositionAxis(AxisSelection& axis) {
    const std::string source = formatSourceProperty(axis);
    const int association = axis.array.association;
    if (association != kPoints && association != kCells && association != kVertices) {
      throw InvalidArgumentError(std::format(
          "{} requires association POINTS, CELLS or VERTICES, but the association is {}.", source,
          getAssociationName(association)));
    }
    axis.array.name.clear();
    selection_.positionAssociation =
        association == kCells ? PositionAssociation::Cells : PositionAssociation::Points;
  }

  int findDefaultAssociation() {
    for (const std::string& name : selection_.statisticArrays) {
      if (const std::optional<int> association = findAssociation(name)) {
        return *association;
      }
    }
    const auto* found = std::ranges::find_if(
        kSearchOrder, [this](int association) { return hasElements(association); });
    return found != kSearchOrder.end() ? *found : kPoints;
  }

  std::optional<int> findAssociation(const std::string& name) {
    for (const int association : kSearchOrder) {
      if (hasArray({association, name}, inputCache_, ranks_)) {
        return association;
      }
    }
    return std::nullopt;
  }

  bool hasElements(int association) {
    return ranks_.any(std::ranges::any_of(inputCache_.leaves(), [&](const Leaf& leaf) {
      return leaf.kind != Leaf::Kind::Composite && getElementCount(*leaf.data, association) > 0;
    }));
  }

  InputSelection selection_;
  InputCache& inputCache_;
  Collectives& ranks_;
  std::optional<int> association_;
  std::string determiningProperty_;  ///< The property that determined `association_`.
};

}  // namespace

InputSelection resolveSelection(const InputSelection& selection, InputCache& inputCache,
                                Collectives& ranks) {
  return SelectionResolver(selection, inputCache, ranks).resolveSelection();
}

bool usesPositions(const InputSelection& selection) {
  return std::ranges::any_of(
      selection.axes, [](const AxisSelection& axis) { return axis.source != AxisSource::Array; });
}

bool hasArray(const ArraySelection& array, InputCache& inputCache, Collectives& ranks) {
  return ranks.any(std::ranges::any_of(inputCache.leaves(), [&](const Leaf& leaf) {
    return inputCache.getArray(leaf, array.association, array.name) != nullptr;
  }));
}

std::string getAssociationName(int association) {
  return kAssociationNames.at(association);
}

std::string getArrayPropertyName(const AxisSelection& axis) {
  return axis.prefix.empty() ? "SelectInputArray" : axis.prefix + "Array";
}

std::string formatArrayProperty(const std::string& property, const ArraySelection& array) {
  return property + " " + (array.name.empty() ? "<active scalars>" : "\"" + array.name + "\"") +
         " (" + getAssociationName(array.association) + ")";
}

void requireTupleCount(const std::string& property, const ArraySelection& array,
                       std::int64_t tupleCount, std::int64_t expectedCount) {
  if (tupleCount != expectedCount) {
    throw InvalidArgumentError(std::format("{} has {} tuples; expected {}.",
                                           formatArrayProperty(property, array), tupleCount,
                                           expectedCount));
  }
}

}  // namespace gpuhist
