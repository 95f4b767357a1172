#pragma once

#include "core/distributed/Communicator.h"

class vtkMultiProcessController;

namespace gpuhist {

/// A `Communicator` over a VTK controller. It sends nothing if the controller is null or has one
/// rank.
class ControllerCommunicator final : public Communicator {
public:
  explicit ControllerCommunicator(vtkMultiProcessController* controller);

  int rank() const override;
  int rankCount() const override;
  void allReduce(std::span<std::int64_t> values, Operation operation) override;
  std::vector<std::string> allGather(const std::string& bytes) override;
  void send(std::span<const char> bytes, int destination) override;
  void receive(std::span<char> buffer, int source) override;

private:
  vtkMultiProcessController* controller_;  ///< Null for a single rank.
};

}  // namespace gpuhist
