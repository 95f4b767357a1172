#pragma once

#include <vtkSMChartSeriesSelectionDomain.h>

#include <string>
#include <vector>

#include "vtkGPUHistogramViewsModule.h"

/// The columns that a chart can plot. Only `bin_values` is visible by default.
class VTKGPUHISTOGRAMVIEWS_EXPORT vtkSMGPUSeriesDomain : public vtkSMChartSeriesSelectionDomain {
public:
  static vtkSMGPUSeriesDomain* New();
  vtkTypeMacro(vtkSMGPUSeriesDomain, vtkSMChartSeriesSelectionDomain);

protected:
  bool GetDefaultSeriesVisibility(const char* name) override;
  std::vector<std::string> GetDefaultValue(const char* name) override;
};
