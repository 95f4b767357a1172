#include "ProcessSession.h"

#include <vtkLogger.h>

namespace gpuhist {
namespace {

/// Creates the session on the thread that loads this library.
const Session& loadedSession = getProcessSession();

}  // namespace

VtkSession::VtkSession()
    : Session([](const std::string& line) { vtkLogF(INFO, "%s", line.c_str()); }) {}

void VtkSession::shutDown() {
  Session::shutDown();
  objects.clear();
}

VtkSession& getProcessSession() {
  return getStaticSession<VtkSession>();
}

}  // namespace gpuhist
