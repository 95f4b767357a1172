#pragma once

#include <vtkIndent.h>

#include <ostream>
#include <ranges>
#include <string>
#include <type_traits>

namespace gpuhist {

/// Writes one "name: value" line for `PrintSelf`. A bool is printed as "On" or "Off", a null
/// pointer as "(none)", and a list as "(a, b)".
template <class T>
void printSetting(std::ostream& os, vtkIndent indent, const std::string& name, const T& value) {
  os << indent << name << ": ";
  if constexpr (std::is_same_v<T, bool>) {
    os << (value ? "On" : "Off");
  } else if constexpr (std::is_pointer_v<T>) {
    os << (value != nullptr ? value->GetObjectDescription() : "(none)");
  } else if constexpr (std::ranges::range<T> && !std::is_same_v<T, std::string>) {
    os << '(';
    for (const char* separator = ""; const auto& element : value) {
      os << separator << element;
      separator = ", ";
    }
    os << ')';
  } else {
    os << value;
  }
  os << '\n';
}

}  // namespace gpuhist
