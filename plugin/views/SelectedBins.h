#pragma once

#include <vtkType.h>

class vtkSMProxy;

// Connects GPU Extract Bins to the selected bars or heat-map cells. The filter has no proxy
// subclass, so that scripts can use it with the plugin loaded only on the server.

namespace gpuhist {

/// Sets the Input and Histogram properties of a new filter whose Input is either a histogram or the
/// input of a histogram. Sets Bins from the selection, unless it was modified after `creationTime`.
void initializeExtractBins(vtkSMProxy* extract, vtkMTimeType creationTime);

}  // namespace gpuhist
