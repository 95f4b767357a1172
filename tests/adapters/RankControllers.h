#pragma once

#include <gtest/gtest.h>
#include <vtkAbstractArray.h>
#include <vtkCommunicator.h>
#include <vtkDummyController.h>
#include <vtkNew.h>
#include <vtkSmartPointer.h>

#include <cstring>

#include "support/ThreadRanks.h"

namespace gpuhist::test {

/// Presents a `Communicator` to VTK, which builds its gathers from sends and receives.
class CommunicatorAdapter final : public vtkCommunicator {
public:
  explicit CommunicatorAdapter(Communicator& communicator) : communicator_(communicator) {
    InitializeObjectBase();
    MaximumNumberOfProcesses = NumberOfProcesses = communicator.rankCount();
    LocalProcessId = communicator.rank();
  }

  int SendVoidArray(const void* data, vtkIdType length, int type, int to, int /*tag*/) override {
    communicator_.send({static_cast<const char*>(data), countBytes(length, type)}, to);
    return 1;
  }

  int ReceiveVoidArray(void* data, vtkIdType length, int type, int from, int /*tag*/) override {
    communicator_.receive({static_cast<char*>(data), countBytes(length, type)}, from);
    return 1;
  }

  using vtkCommunicator::AllReduceVoidArray;
  int AllReduceVoidArray(const void* input, void* output, vtkIdType length, int type,
                         int operation) override {
    const std::span values(static_cast<std::int64_t*>(output), length);
    EXPECT_EQ(countBytes(length, type), values.size_bytes());
    EXPECT_TRUE(operation == SUM_OP || operation == MIN_OP);
    std::memcpy(output, input, countBytes(length, type));
    communicator_.allReduce(values, operation == SUM_OP ? Communicator::Operation::Sum
                                                        : Communicator::Operation::Minimum);
    return 1;
  }

private:
  static std::size_t countBytes(vtkIdType length, int type) {
    return length * vtkAbstractArray::GetDataTypeSize(type);
  }

  Communicator& communicator_;
};

/// As `runOnRanks`, with a controller for each rank.
inline std::size_t runOnControllers(
    int rankCount, const std::function<void(int, vtkMultiProcessController*)>& work) {
  return runOnRanks(rankCount, [&](int rank, Communicator& communicator) {
    vtkNew<vtkDummyController> controller;
    controller->SetCommunicator(vtk::TakeSmartPointer(new CommunicatorAdapter(communicator)));
    work(rank, controller);
  });
}

}  // namespace gpuhist::test
