#pragma once

#include <vtkSMPVRepresentationProxy.h>

#include <array>
#include <optional>

#include "vtkGPUHistogramViewsModule.h"

/// Synchronizes the axes, the colour map and the colour bar with the histogram grid.
class VTKGPUHISTOGRAMVIEWS_EXPORT vtkSMGPUGridRepresentationProxy
    : public vtkSMPVRepresentationProxy {
public:
  static vtkSMGPUGridRepresentationProxy* New();
  vtkTypeMacro(vtkSMGPUGridRepresentationProxy, vtkSMPVRepresentationProxy);

  bool IsVolume();
  /// Returns the bounds of the grid in world coordinates.
  std::array<double, 6> GetSceneBounds();
  /// Returns the colour bar of the displayed array, or null if there is none.
  vtkSMProxy* GetColorBar(vtkSMProxy* view);

  void ViewUpdated(vtkSMProxy* view) override;
#ifndef __VTK_WRAP__
  using Superclass::RescaleTransferFunctionToDataRange;
  bool RescaleTransferFunctionToDataRange(bool extend, bool force) override;
#endif

protected:
  void AddConsumer(vtkSMProperty* property, vtkSMProxy* consumer) override;

private:
  /// Sets the representation type and the colour map if the displayed quantities have changed.
  /// Returns true if it modified the proxy.
  bool ApplyDefaultStyle();
  /// Returns null unless the grid is coloured by `bin_values`.
  vtkSMProxy* GetBinValueLookupTable();
  /// Rescales the colour map to the range of the values, unless the user has set another range.
  void UpdateColorRange(bool isNewQuantity);
  void SendAxes();
  void UpdateColorBarLabels(vtkSMProxy* view);

  /// True if the grid is new, or has switched between 2D and 3D, since the last view update.
  bool HasNewDimension = false;
#ifndef __VTK_WRAP__
  /// The bounds at the last update in which the grid was 2D.
  std::optional<std::array<double, 6>> Last2DBounds;
#endif
};
