#include "vtkSMGPUArrayRangeDomain.h"

#include <vtkObjectFactory.h>
#include <vtkPVXMLElement.h>
#include <vtkSMDoubleVectorProperty.h>

#include <array>

vtkStandardNewMacro(vtkSMGPUArrayRangeDomain);

// The property reads `default_values` after its domains. "none" then marks it as uninitialized, and
// leaves these values in it.
int vtkSMGPUArrayRangeDomain::ReadXMLAttributes(vtkSMProperty* property, vtkPVXMLElement* element) {
  std::array<double, 2> range{};
  auto* values = vtkSMDoubleVectorProperty::SafeDownCast(property);
  if (values == nullptr || element->GetVectorAttribute("initial_values", 2, range.data()) != 2) {
    vtkErrorMacro("Expected a DoubleVectorProperty and two numbers in initial_values.");
    return 0;
  }
  values->SetElements(range.data(), 2);
  return this->Superclass::ReadXMLAttributes(property, element);
}
