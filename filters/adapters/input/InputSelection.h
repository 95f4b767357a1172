#pragma once

#include <array>
#include <string>
#include <vector>

namespace gpuhist {

// State files store these values, so new enumerators must be appended.
enum class AxisSource { Array, X, Y, Z, Radius };
enum class PositionAssociation { Auto, Points, Cells };

struct ArraySelection {
  int association = 0;  ///< A `vtkDataObject::FieldAssociations`.
  std::string name;

  bool operator==(const ArraySelection&) const = default;
};

struct AxisSelection {
  /// The prefix of the axis's property names, for error messages: "", "X", "Y" or "Z".
  std::string prefix;
  AxisSource source = AxisSource::Array;
  ArraySelection array;  ///< An empty name selects the active scalars.
  int component = 0;     ///< -1 or the component count selects the magnitude.

  bool operator==(const AxisSelection&) const = default;
};

/// The input arrays and positions to bin, before validation.
struct InputSelection {
  std::vector<AxisSelection> axes;
  std::array<double, 3> origin{};
  PositionAssociation positionAssociation = PositionAssociation::Auto;
  ArraySelection weight;  ///< Unused if the name is empty.
  ArraySelection mask;    ///< Unused if the name is empty.
  bool weightByCellSize = false;
  bool calculateAverages = false;
  std::vector<std::string> statisticArrays;
};

bool isSameSelection(const InputSelection& left, const InputSelection& right);
bool isSameExceptOrigin(const InputSelection& left, const InputSelection& right);

}  // namespace gpuhist
