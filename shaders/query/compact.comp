// Converts a bitmask to increasing indices, one bitmask word per invocation. The first dispatch
// counts the set bits of each workgroup, the host replaces the counts by their prefix sums, and the
// second dispatch writes the indices.

layout(std430, binding = 0) restrict readonly buffer Bitmask { uint bitmask[]; };
layout(std430, binding = 1) restrict buffer WorkgroupCounts { uint workgroupResults[]; };
layout(std430, binding = 2) restrict writeonly buffer Indices { uint indices[]; };
layout(std430, binding = 3) restrict buffer Completion {
  uint totalConsumedCount;
  uint tokenSum;
};

uniform uint uWritesIndices;

// A prefix sum in two levels: within rows of 32 threads, and over the rows.
const uint kRowSize = 32u;
shared uint counts[gl_WorkGroupSize.x / kRowSize][kRowSize + 1u];
shared uint rowTotals[gl_WorkGroupSize.x / kRowSize];

void main() {
  uint thread = gl_LocalInvocationID.x;
  uint workgroup = invocation().x / gl_WorkGroupSize.x;
  uint selectedBits = isInvocationInRange() ? bitmask[invocation().x] : 0u;
  counts[thread / kRowSize][thread % kRowSize] = uint(bitCount(selectedBits));
  barrier();
  if (thread < gl_WorkGroupSize.x / kRowSize) {
    uint total = 0u;
    for (uint i = 0u; i < kRowSize; ++i) {
      uint count = counts[thread][i];
      counts[thread][i] = total;
      total += count;
    }
    rowTotals[thread] = total;
  }
  barrier();

  uint prefixSum = counts[thread / kRowSize][thread % kRowSize];
  for (uint row = 0u; row < thread / kRowSize; ++row) {
    prefixSum += rowTotals[row];
  }
  if (thread == gl_WorkGroupSize.x - 1u) {
    uint selectedCount = prefixSum + uint(bitCount(selectedBits));
    if (uWritesIndices == 0u) {
      workgroupResults[workgroup] = selectedCount;
    } else if (selectedCount != 0u) {
      atomicAdd(totalConsumedCount, selectedCount);
    }
    if (workgroup == 0u) {
      atomicAdd(tokenSum, getWorkgroupToken());
    }
  }
  if (uWritesIndices != 0u) {
    for (uint outputIndex = workgroupResults[workgroup] + prefixSum; selectedBits != 0u;
         selectedBits &= selectedBits - 1u) {
      indices[outputIndex++] = 32u * invocation().x + uint(findLSB(selectedBits));
    }
  }
}
