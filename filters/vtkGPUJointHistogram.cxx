#include "vtkGPUJointHistogram.h"

#include <vtkObjectFactory.h>
#include <vtkRectilinearGrid.h>

#include "core/engine/PropertySet.h"

vtkStandardNewMacro(vtkGPUJointHistogram);

vtkGPUJointHistogram::vtkGPUJointHistogram() : vtkGPUBinningFilter(gpuhist::HistogramKind::Joint) {
  this->SetNumberOfOutputPorts(2);
}

vtkRectilinearGrid* vtkGPUJointHistogram::GetGrid() {
  return vtkRectilinearGrid::SafeDownCast(this->GetOutputDataObject(1));
}
