#pragma once

#include <functional>

class vtkMultiProcessController;

namespace gpuhist {

/// Runs `work` on the calling thread and propagates its exceptions. Its parallel loops use no more
/// threads than `vtkSMPTools::Initialize` or else `VTK_SMP_MAX_THREADS` allows, under any SMP
/// backend. Ranks that have the same host and affinity mask divide those processors evenly.
/// This is a collective operation on `controller`, which may be null.
void runWithThreadLimit(vtkMultiProcessController* controller, const std::function<void()>& work);

}  // namespace gpuhist
