#include "HostRegistration.h"

#include "gl/context/WindowSystem.h"

namespace gpuhist {

void registerWindowProvider(const RenderWindowProvider& host) {
  setRenderWindowProvider(host);
}

bool hostSupportsOpenGl() {
  return gl::canCreateOpenGlWindow();
}

}  // namespace gpuhist
