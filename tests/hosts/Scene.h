#pragma once

#include <vtkRenderWindow.h>
#include <vtkSmartPointer.h>

#include <vector>

#include "gl/NativeContext.h"

namespace gpuhist::test {

/// Creates a small window and renders a sphere, which makes its context current.
vtkSmartPointer<vtkRenderWindow> openWindow();

/// Renders again, and returns the pixels.
std::vector<unsigned char> renderImage(vtkRenderWindow* window);

/// Calls a GL function on the current context.
template <class Result = void, class... Arguments>
Result callGl(const char* name, Arguments... arguments) {
  return reinterpret_cast<Result (*)(Arguments...)>(gl::NativeContext::function(name))(
      arguments...);
}

}  // namespace gpuhist::test
