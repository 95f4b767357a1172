// Computes, per workgroup, the range and the lowest set bit of the finite samples of the value
// column. Merges them with the results of the same workgroup index for earlier chunks.
//
// Each statistic is a 64-bit maximum that starts at zero: the complement of the minimum key, the
// maximum key, the complement of the minimum positive key, and `kBitBias` minus the exponent of the
// lowest set bit.

layout(std430, binding = 7) restrict buffer Summaries {
  uint totalConsumedCount;
  uint tokenSum;
  uvec2 workgroupResults[];
};

shared uint workgroupConsumedCount;

shared uint highWords[kStatisticCount];
shared uint lowWords[kStatisticCount];

uvec2 statistics[kStatisticCount] = uvec2[](uvec2(0u), uvec2(0u), uvec2(0u), uvec2(0u));

void updateMax(inout uvec2 statistic, uvec2 value) {
  statistic = VALUE.bytes == 8u ? (isLess(VALUE, statistic, value) ? value : statistic)
                                : uvec2(0u, max(statistic.y, value.y));
}

bool isUsable(TupleQuad tuples, int i) {
  bool usable = !isNan(AXIS0, getSample(unpackSamples(tuples.axis0), i));
#ifdef AXIS1
  usable = usable && !isNan(AXIS1, getSample(unpackSamples(tuples.axis1), i));
#endif
#ifdef AXIS2
  usable = usable && !isNan(AXIS2, getSample(unpackSamples(tuples.axis2), i));
#endif
#ifdef WEIGHT
  usable = usable && isFinite(WEIGHT, getSample(unpackSamples(tuples.weight), i));
#endif
  return usable && isFinite(VALUE, getSample(unpackSamples(tuples.value), i));
}

void updateStatistics(uvec2 bits) {
  uvec2 key = encodeKey(VALUE, bits);
  updateMax(statistics[0], ~key);
  updateMax(statistics[1], key);
  updateMax(statistics[2], isLess(VALUE, encodeKey(VALUE, uvec2(0u)), key) ? ~key : uvec2(0u));
#ifdef LOWEST_BIT
  DecomposedValue decomposed = decomposeValue(VALUE, bits);
  if (decomposed.mantissa != uvec2(0u)) {
    int trailingZeroCount = decomposed.mantissa.x != 0u ? findLSB(decomposed.mantissa.x)
                                                        : 32 + findLSB(decomposed.mantissa.y);
    statistics[3].y =
        max(statistics[3].y, uint(kBitBias - decomposed.exponent - trailingZeroCount));
  }
#endif
}

void main() {
  loadFirstTile();
  uint thread = gl_LocalInvocationID.x;
  if (thread < uint(kStatisticCount)) {
    highWords[thread] = 0u;
    lowWords[thread] = 0u;
    workgroupConsumedCount = 0u;
  }
  barrier();
  uint consumedCount = 0u;

  while (hasNextTile()) {
    advanceTile();
    for (int q = 0; q < QUADS; ++q) {
      uvec4 states = unpackStates(currentTile[q]);
      for (int i = 0; i < 4; ++i) {
        consumedCount += uint(states[i] != kPadding);
        if (states[i] == kCounted && isUsable(currentTile[q], i)) {
          updateStatistics(getSample(unpackSamples(currentTile[q].value), i));
        }
      }
    }
  }

  for (int statistic = 0; statistic < kStatisticCount; ++statistic) {
    atomicMax(highWords[statistic], statistics[statistic].y);
  }
  atomicAdd(workgroupConsumedCount, consumedCount);
  barrier();
  for (int statistic = 0; statistic < kStatisticCount; ++statistic) {
    if (VALUE.bytes == 8u && statistics[statistic].y == highWords[statistic]) {
      atomicMax(lowWords[statistic], statistics[statistic].x);
    }
  }
  barrier();
  if (thread < uint(kStatisticCount)) {
    uint index = gl_WorkGroupID.x * uint(kStatisticCount) + thread;
    uvec2 statistic = workgroupResults[index];
    updateMax(statistic, uvec2(lowWords[thread], highWords[thread]));
    workgroupResults[index] = statistic;
  }
  if (thread == 0u) {
    atomicAdd(totalConsumedCount, workgroupConsumedCount);
    atomicAdd(tokenSum, getWorkgroupToken());
  }
}
