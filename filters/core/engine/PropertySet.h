#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "core/axis/HistogramOptions.h"

namespace gpuhist {

/// Determines which properties exist.
enum class HistogramKind { Single, OverTime, Joint };

/// An enumeration is an `int`.
using PropertyValue = std::variant<bool, int, double, std::array<double, 2>, std::array<double, 3>,
                                   std::vector<double>, std::vector<std::string>>;

/// The options of a histogram by their documented property names, initially with their defaults.
/// Names and types are checked on access, and values by `computeHistogram`.
class PropertySet {
public:
  struct Property {
    std::string name;
    PropertyValue value;
    std::size_t definitionIndex = 0;
    std::size_t axis = 0;
  };

  /// The axis properties of a joint histogram have the prefixes "X", "Y", "Z", "Axis3", "Axis4" and
  /// so on, for `maxJointAxisCount` axes. The other kinds have one axis, without a prefix.
  explicit PropertySet(HistogramKind kind, std::size_t maxJointAxisCount = 3);

  /// Returns the value of the property `name`, which stays at this address. Throws
  /// `InvalidArgumentError` if there is no such property, or if its type is not `T`.
  template <class T>
  const T& at(std::string_view name) const {
    return std::get<T>(findValue(name, T{}));
  }
  template <class T>
  T& at(std::string_view name) {
    return const_cast<T&>(std::as_const(*this).at<T>(name));
  }

  HistogramKind kind() const { return kind_; }
  const std::vector<Property>& properties() const { return properties_; }
  /// Includes the axes beyond "Dimensions".
  const std::vector<std::string>& axisPrefixes() const { return axisPrefixes_; }
  /// The number of axes in use; 2 if "Dimensions" is invalid.
  std::size_t getAxisCount() const;

  /// Leaves `weighted` and `grouping`, which depend on the input, at their defaults. Throws
  /// `InvalidArgumentError` if "Dimensions" is invalid.
  HistogramOptions makeOptions() const;

private:
  const PropertyValue& findValue(std::string_view name, const PropertyValue& valueOfType) const;

  HistogramKind kind_;
  std::vector<std::string> axisPrefixes_;
  std::vector<Property> properties_;
};

}  // namespace gpuhist
