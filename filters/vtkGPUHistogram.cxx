#include "vtkGPUHistogram.h"

#include <vtkObjectFactory.h>

#include "core/engine/PropertySet.h"

vtkStandardNewMacro(vtkGPUHistogram);

vtkGPUHistogram::vtkGPUHistogram() : vtkGPUSingleAxisFilter(gpuhist::HistogramKind::Single) {}
