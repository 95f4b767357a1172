#pragma once

#include <vtkSMArrayListDomain.h>

#include "vtkGPUHistogramViewsModule.h"

/// The arrays that a property can select. It excludes unnamed arrays, such as the index column of a
/// CSV file from pandas, on which the base class crashes in ParaView 5.11.
class VTKGPUHISTOGRAMVIEWS_EXPORT vtkSMGPUArrayListDomain : public vtkSMArrayListDomain {
public:
  static vtkSMGPUArrayListDomain* New();
  vtkTypeMacro(vtkSMGPUArrayListDomain, vtkSMArrayListDomain);

protected:
  int ReadXMLAttributes(vtkSMProperty* property, vtkPVXMLElement* element) override;
  bool IsFilteredArray(vtkPVDataInformation* information, int association,
                       const char* name) override;

private:
  void DisplayNoneString();
};
