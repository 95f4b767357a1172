#include "hosts/Scene.h"

#include <vtkActor.h>
#include <vtkNew.h>
#include <vtkPolyDataMapper.h>
#include <vtkRenderer.h>
#include <vtkSphereSource.h>
#include <vtkUnsignedCharArray.h>

namespace gpuhist::test {
namespace {

constexpr int kSide = 48;

}  // namespace

vtkSmartPointer<vtkRenderWindow> openWindow() {
  vtkNew<vtkSphereSource> sphere;
  vtkNew<vtkPolyDataMapper> mapper;
  mapper->SetInputConnection(sphere->GetOutputPort());
  vtkNew<vtkActor> actor;
  actor->SetMapper(mapper);
  vtkNew<vtkRenderer> renderer;
  renderer->AddActor(actor);
  auto window = vtkSmartPointer<vtkRenderWindow>::New();
  window->SetSize(kSide, kSide);
  window->SetMultiSamples(0);
  window->AddRenderer(renderer);
  window->Render();
  return window;
}

std::vector<unsigned char> renderImage(vtkRenderWindow* window) {
  window->Render();
  vtkNew<vtkUnsignedCharArray> pixels;
  window->GetPixelData(0, 0, kSide - 1, kSide - 1, 1, pixels, 0);
  return {pixels->GetPointer(0), pixels->GetPointer(0) + pixels->GetNumberOfValues()};
}

}  // namespace gpuhist::test
