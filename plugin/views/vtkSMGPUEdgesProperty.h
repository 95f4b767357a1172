#pragma once

#include <vtkSMDoubleVectorProperty.h>

#include "vtkGPUHistogramViewsModule.h"

/// A list of doubles that restores infinite elements from a state file. `vtkSMDoubleVectorProperty`
/// writes them in a form that it reads as 0.
class VTKGPUHISTOGRAMVIEWS_EXPORT vtkSMGPUEdgesProperty : public vtkSMDoubleVectorProperty {
public:
  static vtkSMGPUEdgesProperty* New();
  vtkTypeMacro(vtkSMGPUEdgesProperty, vtkSMDoubleVectorProperty);

protected:
  int LoadState(vtkPVXMLElement* element, vtkSMProxyLocator* locator) override;
};
