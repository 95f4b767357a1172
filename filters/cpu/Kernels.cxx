#include "cpu/Kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/Kernels.cxx"
#include <hwy/foreach_target.h>

#include "cpu/BinIndexKernels-inl.h"
#include "cpu/LocateKernel-inl.h"
#include "cpu/SumKernels-inl.h"
#include "cpu/SummaryKernel-inl.h"

namespace gpuhist::cpu::HWY_NAMESPACE {

const Kernels* getTargetKernels() {
  static constexpr Kernels kKernels{
      .locateBins = locateBins,
      .rejectNan = rejectNan,
      .rejectByState = rejectByState,
      .countRejections = countRejections,
      .addLaneOffsets = addLaneOffsets,
      .redirectDominantBin = redirectDominantBin,
      .summarizeValues = summarizeValues,
      .convertToDoubles = convertToDoubles,

      .addTerm = addTerm,
      .addExtrema = addExtrema,

  };
  return &kKernels;
}

}  // namespace gpuhist::cpu::HWY_NAMESPACE

#if HWY_ONCE
namespace gpuhist::cpu {

HWY_EXPORT(getTargetKernels);

const Kernels& getKernels() {
  return *HWY_DYNAMIC_DISPATCH(getTargetKernels)();
}

}  // namespace gpuhist::cpu
#endif
