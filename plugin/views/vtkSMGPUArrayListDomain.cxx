#include "vtkSMGPUArrayListDomain.h"

#include <vtkCommand.h>
#include <vtkObjectFactory.h>
#include <vtkSMProperty.h>
#include <vtkSMUncheckedPropertyHelper.h>

vtkStandardNewMacro(vtkSMGPUArrayListDomain);

int vtkSMGPUArrayListDomain::ReadXMLAttributes(vtkSMProperty* property, vtkPVXMLElement* element) {
  property->AddObserver(vtkCommand::UncheckedPropertyModifiedEvent, this,
                        &vtkSMGPUArrayListDomain::DisplayNoneString);
  return this->Superclass::ReadXMLAttributes(property, element);
}

// The Properties panel displays the unchecked value, and has no entry for an empty name. Scripts
// read the checked value, which remains empty.
void vtkSMGPUArrayListDomain::DisplayNoneString() {
  vtkSMUncheckedPropertyHelper array(this->GetProperty());
  if (this->GetNoneString() && array.GetNumberOfElements() == 5 && *array.GetAsString(4) == '\0') {
    array.SetInputArrayToProcess(0, this->GetNoneString());
  }
}

bool vtkSMGPUArrayListDomain::IsFilteredArray(vtkPVDataInformation* /*information*/,
                                              int /*association*/, const char* name) {
  return name == nullptr || *name == '\0';
}
