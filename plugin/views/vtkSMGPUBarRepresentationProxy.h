#pragma once

#include <vtkSMChartRepresentationProxy.h>

#include "vtkGPUHistogramViewsModule.h"

/// Applies the histogram's titles and scale to the chart's axes whenever they change.
class VTKGPUHISTOGRAMVIEWS_EXPORT vtkSMGPUBarRepresentationProxy
    : public vtkSMChartRepresentationProxy {
public:
  static vtkSMGPUBarRepresentationProxy* New();
  vtkTypeMacro(vtkSMGPUBarRepresentationProxy, vtkSMChartRepresentationProxy);

  void ViewUpdated(vtkSMProxy* view) override;
};
