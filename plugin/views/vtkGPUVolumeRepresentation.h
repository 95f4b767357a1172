#pragma once

#include <vtkImageVolumeRepresentation.h>

#include "vtkGPUHistogramViewsModule.h"

/// Renders the cell data of a rectilinear grid as a vtkImageData with the same bounds.
///
/// VTK's GPU ray caster misplaces rectilinear cell data: vtkVolumeTexture decrements the extent
/// twice, which omits the last cell of each axis, and the shader divides the cell index by the
/// point count and ignores the inverse of the actor's transform.
class VTKGPUHISTOGRAMVIEWS_EXPORT vtkGPUVolumeRepresentation : public vtkImageVolumeRepresentation {
public:
  static vtkGPUVolumeRepresentation* New();
  vtkTypeMacro(vtkGPUVolumeRepresentation, vtkImageVolumeRepresentation);

  /// Invalidates the image, which contains only the selected array.
  void SetInputArrayToProcess(int index, int port, int connection, int association,
                              const char* name) override;
  using Superclass::SetInputArrayToProcess;

protected:
  int RequestData(vtkInformation* request, vtkInformationVector** inputs,
                  vtkInformationVector* outputs) override;
};
