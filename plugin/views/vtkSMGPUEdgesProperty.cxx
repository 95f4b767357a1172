#include "vtkSMGPUEdgesProperty.h"

#include <vtkObjectFactory.h>
#include <vtkPVXMLElement.h>

#include <cmath>
#include <cstdlib>

vtkStandardNewMacro(vtkSMGPUEdgesProperty);

int vtkSMGPUEdgesProperty::LoadState(vtkPVXMLElement* element, vtkSMProxyLocator* locator) {
  const int status = this->Superclass::LoadState(element, locator);
  for (unsigned int child = 0; child < element->GetNumberOfNestedElements(); ++child) {
    vtkPVXMLElement* entry = element->GetNestedElement(child);
    const double value = std::strtod(entry->GetAttributeOrEmpty("value"), nullptr);
    if (int index = 0; std::isinf(value) && entry->GetScalarAttribute("index", &index) != 0 &&
                       static_cast<unsigned int>(index) < this->GetNumberOfElements()) {
      this->SetElement(index, value);
    }
  }
  return status;
}
