// Shared memory, tables and rejection codes of the binning kernels.

layout(std430, binding = 6) restrict readonly buffer Tables { uint tables[]; };

shared uint sharedWords[SHARED_WORDS];

// A tuple that is not binned has a rejection code instead of a bin index. The codes are negative as
// signed integers, and the maximum applicable code takes precedence.
const uint kNanCode = kFirstRejectionCode + 2u;  // After overflow and underflow.
const uint kSkippedCode = kFirstRejectionCode + 3u;
const uint kPaddingCode = kFirstRejectionCode + 5u;  // After duplicates.
const uint kRejectionCounterCount = 5u;

// In the output, the counters of completion.glsl follow the rejection counters. The consumed tuple
// count is derived from the padding count, and has the same index.
const uint kConsumedIndex = kPaddingCode - kFirstRejectionCode;
const uint kTokenIndex = kConsumedIndex + 1u;

bool isBinned(uint bin) {
  return int(bin) >= 0;
}

void clearSharedWords(uint first, uint end) {
  for (uint i = first + gl_LocalInvocationID.x; i < end; i += kWorkgroupSize) {
    sharedWords[i] = 0u;
  }
}
