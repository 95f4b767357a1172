#include "vtkGPUHistogramOverTime.h"

#include <vtkObjectFactory.h>
#include <vtkRectilinearGrid.h>

#include "core/engine/PropertySet.h"

vtkStandardNewMacro(vtkGPUHistogramOverTime);

vtkGPUHistogramOverTime::vtkGPUHistogramOverTime()
    : vtkGPUSingleAxisFilter(gpuhist::HistogramKind::OverTime) {
  this->SetNumberOfOutputPorts(2);
}

vtkRectilinearGrid* vtkGPUHistogramOverTime::GetGrid() {
  return vtkRectilinearGrid::SafeDownCast(this->GetOutputDataObject(1));
}
