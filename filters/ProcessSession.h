#pragma once

#include "adapters/cache/ObjectCache.h"
#include "adapters/device/WindowDevices.h"
#include "runtime/Session.h"

namespace gpuhist {

/// A session that also has the devices of render windows, and the columns of VTK objects.
class VtkSession final : public Session {
public:
  VtkSession();

  /// Also removes the observers from surviving data, since their code may be unloaded.
  void shutDown() override;

  WindowDevices windows{devices};
  ObjectCache objects{[this](bool mayReuseBuffers) { releaseExpired(mayReuseBuffers); }};

private:
  void releaseHostBuffers() noexcept override { windows.releaseExpired(); }
};

/// The session of all filters in this process.
VtkSession& getProcessSession();

}  // namespace gpuhist
