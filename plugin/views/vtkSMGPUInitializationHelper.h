#pragma once

#include <vtkSMProxyInitializationHelper.h>

#include "vtkGPUHistogramViewsModule.h"

/// Sets the initial property values that XML cannot express. Not called when a state is loaded.
class VTKGPUHISTOGRAMVIEWS_EXPORT vtkSMGPUInitializationHelper
    : public vtkSMProxyInitializationHelper {
public:
  static vtkSMGPUInitializationHelper* New();
  vtkTypeMacro(vtkSMGPUInitializationHelper, vtkSMProxyInitializationHelper);

  void PostInitializeProxy(vtkSMProxy* proxy, vtkPVXMLElement* hint,
                           vtkMTimeType creationTime) override;
  void RegisterProxy(vtkSMProxy* proxy, vtkPVXMLElement* hint) override;
};
