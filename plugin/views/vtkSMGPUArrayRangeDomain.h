#pragma once

#include <vtkSMArrayRangeDomain.h>

#include "vtkGPUHistogramViewsModule.h"

/// The range of an array, for a property with `default_values="none"`.
///
/// ParaView replaces the value of a new proxy's property with the array's range unless the property
/// was modified, and assigning the XML default is not a modification. A property without an XML
/// default is modified by any assignment. The attribute `initial_values` of this domain sets the
/// property's value before the first assignment.
class VTKGPUHISTOGRAMVIEWS_EXPORT vtkSMGPUArrayRangeDomain : public vtkSMArrayRangeDomain {
public:
  static vtkSMGPUArrayRangeDomain* New();
  vtkTypeMacro(vtkSMGPUArrayRangeDomain, vtkSMArrayRangeDomain);

protected:
  int ReadXMLAttributes(vtkSMProperty* property, vtkPVXMLElement* element) override;
};
