#pragma once

#include <vtkContextItem.h>
#include <vtkVector.h>
#include <vtkWeakPointer.h>

#include <array>
#include <string>
#include <vector>

#include "adapters/output/Ticks.h"

class vtkRenderer;

namespace gpuhist {

/// Returns `fontSize`, reduced if a view of `width` x `height` pixels is too small for a grid with
/// labels of that size.
int fitFontSize(int fontSize, int width, int height, int dpi);

/// Draws the frame of a grid over a 3D scene, with ticks and labels in data units.
class GridAxes final : public vtkContextItem {
public:
  static GridAxes* New();
  vtkTypeMacro(GridAxes, vtkContextItem);

  bool Paint(vtkContext2D* painter) override;
  bool Hit(const vtkContextMouseEvent& /*mouse*/) override { return false; }

  /// The renderer that displays the grid.
  vtkWeakPointer<vtkRenderer> renderer;
  std::array<double, 6> bounds{};
  std::vector<AxisMetadata> axes;
  /// Non-empty titles override those of `axes`.
  std::array<std::string, 3> titles;
  int fontSize = 16;

private:
  /// A position within `bounds`, from 0 to 1 along each axis.
  using NormalizedPosition = std::array<double, 3>;

  /// Returns display coordinates, in pixels.
  vtkVector2f projectToPixels(const NormalizedPosition& position) const;
  void paintAxis(vtkContext2D* painter, std::size_t axis, int labelSize) const;
};

}  // namespace gpuhist
