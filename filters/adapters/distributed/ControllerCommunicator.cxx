#include "adapters/distributed/ControllerCommunicator.h"

#include <vtkCommunicator.h>
#include <vtkMultiProcessController.h>

#include <numeric>
#include <ranges>
#include <stdexcept>

namespace gpuhist {
namespace {

constexpr int kMessageTag = 28741;

void checkCommunicationStatus(int status) {
  if (status == 0) {
    throw std::runtime_error(
        "Communication between ranks failed: the controller returned status 0.");
  }
}

}  // namespace

ControllerCommunicator::ControllerCommunicator(vtkMultiProcessController* controller)
    : controller_(controller != nullptr && controller->GetNumberOfProcesses() > 1 ? controller
                                                                                  : nullptr) {}

int ControllerCommunicator::rank() const {
  return controller_ != nullptr ? controller_->GetLocalProcessId() : 0;
}

int ControllerCommunicator::rankCount() const {
  return controller_ != nullptr ? controller_->GetNumberOfProcesses() : 1;
}

void ControllerCommunicator::send(std::span<const char> bytes, int destination) {
  checkCommunicationStatus(
      controller_->Send(bytes.data(), std::ssize(bytes), destination, kMessageTag));
}

void ControllerCommunicator::receive(std::span<char> buffer, int source) {
  checkCommunicationStatus(
      controller_->Receive(buffer.data(), std::ssize(buffer), source, kMessageTag));
}

std::vector<std::string> ControllerCommunicator::allGather(const std::string& bytes) {
  if (controller_ == nullptr) {
    return {bytes};
  }
  const auto length = static_cast<vtkIdType>(bytes.size());
  std::vector<vtkIdType> lengths(rankCount());
  checkCommunicationStatus(controller_->AllGather(&length, lengths.data(), 1));
  std::vector<vtkIdType> offsets(lengths.size() + 1);
  std::partial_sum(lengths.begin(), lengths.end(), offsets.begin() + 1);
  std::string receiveBuffer(offsets.back(), '\0');
  if (!receiveBuffer.empty()) {
    checkCommunicationStatus(controller_->AllGatherV(bytes.data(), receiveBuffer.data(), length,
                                                     lengths.data(), offsets.data()));
  }
  std::vector<std::string> bytesByRank;
  bytesByRank.reserve(lengths.size());
  for (std::size_t i = 0; i < lengths.size(); ++i) {
    bytesByRank.push_back(receiveBuffer.substr(offsets[i], lengths[i]));
  }
  return bytesByRank;
}

void ControllerCommunicator::allReduce(std::span<std::int64_t> values, Operation operation) {
  if (controller_ == nullptr) {
    return;
  }
  // VTK has no in-place reduction, so chunking limits the size of the send buffer.
  constexpr std::size_t kChunkSize = std::size_t{1} << 20;
  std::vector<std::int64_t> sendBuffer;
  for (const auto chunk : values | std::views::chunk(kChunkSize)) {
    sendBuffer.assign(chunk.begin(), chunk.end());
    checkCommunicationStatus(controller_->AllReduce(
        sendBuffer.data(), chunk.data(), std::ssize(chunk),
        operation == Operation::Sum ? vtkCommunicator::SUM_OP : vtkCommunicator::MIN_OP));
  }
}

}  // namespace gpuhist
