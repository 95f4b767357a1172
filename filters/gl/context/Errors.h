#pragma once

#include "core/base/Errors.h"

namespace gpuhist::gl {

/// An allocation on the device failed. A pass may still succeed in smaller chunks.
class OutOfMemory : public DeviceError {
public:
  OutOfMemory() : DeviceError("The GPU is out of memory.") {}
};

/// The driver failed on valid input: it rejected a shader, returned a wrong result, dropped a
/// dispatch or reset the context. A retry is likely to fail too.
class DeviceFault : public DeviceError {
public:
  using DeviceError::DeviceError;
};

}  // namespace gpuhist::gl
