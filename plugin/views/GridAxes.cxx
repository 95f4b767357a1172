#include "GridAxes.h"

#include <vtkCamera.h>
#include <vtkContext2D.h>
#include <vtkMath.h>
#include <vtkMatrix4x4.h>
#include <vtkObjectFactory.h>
#include <vtkPen.h>
#include <vtkRenderWindow.h>
#include <vtkRenderer.h>
#include <vtkTextProperty.h>

#include <algorithm>
#include <cmath>
#include <limits>

namespace gpuhist {
namespace {

// Lengths are in ems.
constexpr float kMajorTick = 0.45F;
constexpr float kMinorTick = 0.22F;
constexpr float kGap = 0.45F;
constexpr float kExponentSize = 0.72F;
constexpr double kMinViewWidth = 16;
constexpr double kMinViewHeight = 14;

/// In points.
constexpr int kMinFittedFontSize = 8;

/// Returns `from` + `distance` * `direction`.
vtkVector2f addScaled(const vtkVector2f& from, const vtkVector2f& direction, float distance) {
  return {from.GetX() + distance * direction.GetX(), from.GetY() + distance * direction.GetY()};
}

void drawLine(vtkContext2D* painter, const vtkVector2f& from, const vtkVector2f& to) {
  painter->DrawLine(from.GetX(), from.GetY(), to.GetX(), to.GetY());
}

float measureTextWidth(vtkContext2D* painter, const std::string& text, int fontSize) {
  std::array<float, 4> box{};
  painter->GetTextProp()->SetOrientation(0);
  painter->GetTextProp()->SetFontSize(fontSize);
  painter->ComputeStringBounds(text.c_str(), box.data());
  return box[2];
}

/// In pixels. Measured, because text scales with the resolution of the screen or the screenshot.
float measureEmSize(vtkContext2D* painter, int fontSize) {
  return 0.9F * measureTextWidth(painter, "00", fontSize);
}

void drawText(vtkContext2D* painter, const std::string& text, int fontSize, const vtkVector2f& at) {
  if (!text.empty()) {
    painter->GetTextProp()->SetFontSize(fontSize);
    painter->DrawString(at.GetX(), at.GetY(), text.c_str());
  }
}

/// Draws `title` at `at`, perpendicular to `outward`.
void drawTitle(vtkContext2D* painter, const std::string& title, int fontSize, const vtkVector2f& at,
               const vtkVector2f& outward) {
  const double angle = vtkMath::DegreesFromRadians(std::atan2(outward.GetX(), -outward.GetY()));
  // Text runs left to right, or bottom to top.
  painter->GetTextProp()->SetOrientation(angle > 110 || angle < -70 ? angle + 180 : angle);
  painter->GetTextProp()->SetJustificationToCentered();
  drawText(painter, title, fontSize, at);
}

/// Draws `ticks` in the direction `outward` from the points `projectValue(tick.value)`, and omits
/// overlapping labels. Returns the extent of the labels in that direction.
float drawTicks(vtkContext2D* painter, const std::vector<Tick>& ticks, int fontSize,
                const vtkVector2f& outward, const auto& projectValue) {
  const float em = measureEmSize(painter, fontSize);
  const int exponentSize = static_cast<int>(std::lround(fontSize * kExponentSize));
  painter->GetTextProp()->SetJustificationToLeft();
  painter->GetTextProp()->SetVerticalJustificationToCentered();
  vtkVector2f lastCentre(-1e9F, -1e9F);
  float lastWidth = 0;
  float maxDepth = 0;
  for (const auto& [value, text, exponent] : ticks) {
    const vtkVector2f start = projectValue(value);
    drawLine(painter, start,
             addScaled(start, outward, em * (text.empty() ? kMinorTick : kMajorTick)));
    if (text.empty()) {
      continue;
    }
    const float textWidth = measureTextWidth(painter, text, fontSize);
    const float width =
        textWidth + (exponent.empty() ? 0 : measureTextWidth(painter, exponent, exponentSize));
    const float height = em * (exponent.empty() ? 1.0F : 1.3F);
    const float depth = std::abs(outward.GetX()) * width + std::abs(outward.GetY()) * height;
    const vtkVector2f centre = addScaled(start, outward, em * (kMajorTick + kGap) + depth / 2);
    if (std::abs(centre.GetX() - lastCentre.GetX()) < (width + lastWidth + em) / 2 &&
        std::abs(centre.GetY() - lastCentre.GetY()) < height) {
      continue;
    }
    lastCentre = centre;
    lastWidth = width;
    maxDepth = std::max(maxDepth, depth);
    const float left = centre.GetX() - width / 2;
    drawText(painter, text, fontSize, {left, centre.GetY()});
    drawText(painter, exponent, exponentSize, {left + textWidth + 1, centre.GetY() + em * 0.42F});
  }
  return maxDepth;
}

}  // namespace

int fitFontSize(int fontSize, int width, int height, int dpi) {
  const double maxSize = std::min(width / kMinViewWidth, height / kMinViewHeight) * 72 / dpi;
  return static_cast<int>(
      std::min<double>(fontSize, std::max<double>(maxSize, kMinFittedFontSize)));
}

vtkStandardNewMacro(GridAxes);

bool GridAxes::Paint(vtkContext2D* painter) {
  if (!renderer) {
    return true;
  }
  vtkRenderWindow* window = renderer->GetRenderWindow();
  const int labelSize = fitFontSize(fontSize, window->GetActualSize()[0],
                                    window->GetActualSize()[1], window->GetDPI());
  const double* background = renderer->GetBackground();
  const double intensity =
      0.3 * background[0] + 0.6 * background[1] + 0.1 * background[2] > 0.5 ? 0 : 1;
  painter->GetPen()->SetColorF(intensity, intensity, intensity, 1);
  painter->GetPen()->SetWidth(std::max(1.0F, std::round(measureEmSize(painter, labelSize) / 16)));
  painter->GetPen()->SetLineType(vtkPen::SOLID_LINE);
  painter->GetTextProp()->SetColor(intensity, intensity, intensity);
  painter->GetTextProp()->SetBold(false);
  for (std::size_t axis = 0; axis < axes.size(); ++axis) {
    paintAxis(painter, axis, labelSize);
  }
  return true;
}

vtkVector2f GridAxes::projectToPixels(const NormalizedPosition& position) const {
  std::array<double, 4> point{0, 0, 0, 1};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    point[axis] = bounds[2 * axis] + position[axis] * (bounds[2 * axis + 1] - bounds[2 * axis]);
  }
  renderer->GetActiveCamera()
      ->GetCompositeProjectionTransformMatrix(renderer->GetTiledAspectRatio(), -1, 1)
      ->MultiplyPoint(point.data(), point.data());
  if (point[3] <= 0) {  // Behind the camera.
    constexpr float kNan = std::numeric_limits<float>::quiet_NaN();
    return {kNan, kNan};
  }
  // In a tiled screenshot the camera covers one tile, but the painter uses full-image coordinates.
  std::array<int, 2> tile{};
  std::array<int, 2> corner{};
  renderer->GetTiledSizeAndOrigin(&tile[0], &tile[1], &corner[0], &corner[1]);
  vtkRenderWindow* window = renderer->GetRenderWindow();
  vtkVector2f pixel;
  for (int side = 0; side < 2; ++side) {
    pixel[side] = static_cast<float>(
        tile[side] * ((point[side] / point[3] + 1) / 2 +
                      window->GetTileViewport()[side] * window->GetTileScale()[side]));
  }
  return pixel;
}

void GridAxes::paintAxis(vtkContext2D* painter, std::size_t axis, int labelSize) const {
  const auto projectEdgePoint = [&](NormalizedPosition start, double fraction) {
    start[axis] = fraction;
    return projectToPixels(start);
  };
  // The labels are drawn on the bottommost or leftmost edge.
  NormalizedPosition labelEdgeOrigin{};
  vtkVector2f outward(0, 0);
  float length = 0;
  float maxDistance = -1;
  const vtkVector2f centre = projectToPixels({0.5, 0.5, 0.5});
  for (unsigned int corner = 0; corner < 1U << axes.size(); ++corner) {
    const NormalizedPosition start{1.0 * (corner & 1U), 1.0 * (corner >> 1 & 1U),
                                   1.0 * (corner >> 2)};
    vtkVector2f direction = addScaled(projectEdgePoint(start, 1), projectEdgePoint(start, 0), -1);
    const auto edgeLength = static_cast<float>(direction.Normalize());
    if (start[axis] != 0 || !std::isfinite(edgeLength)) {
      continue;
    }
    drawLine(painter, projectEdgePoint(start, 0), projectEdgePoint(start, 1));
    vtkVector2f normal(direction.GetY(), -direction.GetX());
    if (normal.GetX() + 1.5F * normal.GetY() > 0) {
      normal = addScaled({0, 0}, normal, -1);
    }
    if (const float distance = normal.Dot(addScaled(projectEdgePoint(start, 0), centre, -1));
        distance > maxDistance) {
      maxDistance = distance;
      labelEdgeOrigin = start;
      outward = normal;
      length = edgeLength;
    }
  }
  // The labels of a foreshortened edge of a volume would overlap those of the other axes.
  const float em = measureEmSize(painter, labelSize);
  if (!(length > (axes.size() == 3 ? 4 * em : 1) && em > 0)) {
    return;
  }

  const float labelSpacing = em * (2.5F + 1.2F * std::abs(outward.GetY()));
  const int labelCount = static_cast<int>(std::min(length / labelSpacing, 200.0F));
  const float depth = drawTicks(
      painter, computeTicks(axes[axis], labelCount), labelSize, outward, [&](double value) {
        return projectEdgePoint(labelEdgeOrigin, axes[axis].computeNormalizedPosition(value));
      });
  const vtkVector2f middle = projectEdgePoint(labelEdgeOrigin, 0.5);
  drawTitle(painter, titles[axis].empty() ? axes[axis].title : titles[axis],
            labelSize + labelSize / 8,
            addScaled(middle, outward, depth + em * (kMajorTick + 3.5F * kGap)), outward);
}

}  // namespace gpuhist
