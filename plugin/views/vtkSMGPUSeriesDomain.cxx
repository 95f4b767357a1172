#include "vtkSMGPUSeriesDomain.h"

#include <vtkObjectFactory.h>

#include <string_view>

vtkStandardNewMacro(vtkSMGPUSeriesDomain);

bool vtkSMGPUSeriesDomain::GetDefaultSeriesVisibility(const char* name) {
  return std::string_view(name) == "bin_values";
}

std::vector<std::string> vtkSMGPUSeriesDomain::GetDefaultValue(const char* name) {
  if (this->GetDefaultMode() == COLOR && this->GetDefaultSeriesVisibility(name)) {
    return {"0.3", "0.53", "0.75"};  // Blue, which contrasts with the selection colour.
  }
  return this->Superclass::GetDefaultValue(name);
}
