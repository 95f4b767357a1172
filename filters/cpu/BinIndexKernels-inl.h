// Operations on bin indices. Kernels.cxx includes this once for each instruction set.

#include "cpu/SimdKeys-inl.h"

HWY_BEFORE_NAMESPACE();
namespace gpuhist::cpu::HWY_NAMESPACE {

template <class T>
void rejectNanAs(const T* values, std::size_t count, bool includeInfinity,
                 std::uint32_t totalBinCount, std::uint32_t* binIndices) {
  const BinIndexTag<T> tag;
  for (std::size_t i = 0; i < count; i += hn::Lanes(tag)) {
    prefetchAhead(values + i);
    const auto nan = narrowMask<T>(isNan<T>(loadKeys(values + i), includeInfinity));
    const auto rejected = hn::IfThenElseZero(nan, hn::Set(tag, totalBinCount + Nan));
    hn::StoreU(hn::Max(hn::LoadU(tag, binIndices + i), rejected), tag, binIndices + i);
  }
}

void rejectNan(ValueType type, const void* values, std::size_t count, bool includeInfinity,
               std::uint32_t totalBinCount, std::uint32_t* binIndices) {
  if (type == ValueType::Float32) {
    rejectNanAs(static_cast<const float*>(values), count, includeInfinity, totalBinCount,
                binIndices);
  } else {
    rejectNanAs(static_cast<const double*>(values), count, includeInfinity, totalBinCount,
                binIndices);
  }
}

void rejectByState(const void* states, std::size_t count, std::uint32_t totalBinCount,
                   std::uint32_t* binIndices) {
  static_assert(Duplicate - Skipped ==
                static_cast<int>(TupleState::Duplicate) - static_cast<int>(TupleState::Skipped));
  const BinIndexTag<std::uint8_t> tag;
  const auto offset = hn::Set(tag, totalBinCount + Skipped - static_cast<int>(TupleState::Skipped));
  for (std::size_t i = 0; i < count; i += hn::Lanes(tag)) {
    const auto state = loadKeys(static_cast<const std::uint8_t*>(states) + i);
    const auto counted = hn::Eq(state, hn::Zero(tag));
    hn::StoreU(hn::IfThenElse(counted, hn::LoadU(tag, binIndices + i), hn::Add(state, offset)), tag,
               binIndices + i);
  }
}

bool countRejections(const std::uint32_t* binIndices, std::size_t count,
                     std::uint32_t totalBinCount, RejectionCounts& rejections) {
  const BinIndexTag<std::uint32_t> tag;
  auto maximum = hn::Zero(tag);
  for (std::size_t i = 0; i < count; i += hn::Lanes(tag)) {
    maximum = hn::Max(maximum, hn::LoadU(tag, binIndices + i));
  }
  const std::uint32_t maxIndex = hn::GetLane(hn::MaxOfLanes(tag, maximum));
  for (std::uint32_t binIndex = totalBinCount; binIndex <= maxIndex; ++binIndex) {
    auto matches = hn::Zero(tag);
    for (std::size_t i = 0; i < count; i += hn::Lanes(tag)) {
      const auto isMatch = hn::Eq(hn::LoadU(tag, binIndices + i), hn::Set(tag, binIndex));
      matches = hn::Sub(matches, hn::VecFromMask(tag, isMatch));
    }
    rejections[binIndex - totalBinCount] += hn::GetLane(hn::SumOfLanes(tag, matches));
  }
  return maxIndex >= totalBinCount;
}

void addLaneOffsets(const std::uint32_t* offsets, std::size_t count, std::uint32_t* binIndices) {
  const BinIndexTag<std::uint32_t> tag;
  for (std::size_t lane = 0; lane < kLanes; lane += hn::Lanes(tag)) {
    const auto current = hn::LoadU(tag, offsets + lane);
    HWY_UNROLL(4)
    for (std::size_t i = lane; i < count; i += kLanes) {
      hn::StoreU(hn::Add(hn::LoadU(tag, binIndices + i), current), tag, binIndices + i);
    }
  }
}

std::uint32_t redirectDominantBin(std::uint32_t* slots, std::size_t count,
                                  std::uint32_t dominantSlot, std::uint32_t firstDummySlot) {
  const BinIndexTag<std::uint32_t> tag;
  const auto dummySlots = hn::Iota(tag, firstDummySlot);
  std::size_t matches = 0;
  for (std::size_t i = 0; i < count; i += hn::Lanes(tag)) {
    const auto current = hn::LoadU(tag, slots + i);
    const auto isDominant = hn::Eq(current, hn::Set(tag, dominantSlot));
    matches += hn::CountTrue(tag, isDominant);
    hn::StoreU(hn::IfThenElse(isDominant, dummySlots, current), tag, slots + i);
  }
  return static_cast<std::uint32_t>(matches);
}

}  // namespace gpuhist::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
