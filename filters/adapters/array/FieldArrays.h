#pragma once

#include <string>
#include <vector>

class vtkFieldData;

namespace gpuhist {

/// Returns the values of a field data array; empty if it is missing or has a different type.
std::vector<double> readNumericField(vtkFieldData* fields, const std::string& name);
std::vector<std::string> readStringField(vtkFieldData* fields, const std::string& name);

}  // namespace gpuhist
