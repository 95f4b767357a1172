#include "adapters/array/FieldArrays.h"

#include <vtkDataArray.h>
#include <vtkFieldData.h>
#include <vtkStringArray.h>

namespace gpuhist {

std::vector<double> readNumericField(vtkFieldData* fields, const std::string& name) {
  vtkDataArray* array = fields->GetArray(name.c_str());
  std::vector<double> numbers(array ? array->GetNumberOfValues() : 0);
  for (vtkIdType tuple = 0; array && tuple < array->GetNumberOfTuples(); ++tuple) {
    array->GetTuple(tuple, &numbers[tuple * array->GetNumberOfComponents()]);
  }
  return numbers;
}

std::vector<std::string> readStringField(vtkFieldData* fields, const std::string& name) {
  auto* array = vtkStringArray::SafeDownCast(fields->GetAbstractArray(name.c_str()));
  std::vector<std::string> strings(array ? array->GetNumberOfValues() : 0);
  for (std::size_t index = 0; index < strings.size(); ++index) {
    strings[index] = array->GetValue(static_cast<vtkIdType>(index));
  }
  return strings;
}

}  // namespace gpuhist
