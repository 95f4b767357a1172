// Accumulates sorted tuples, one window at a time. The concatenated steps of all windows are
// divided equally among the workgroups.

uniform uint uSortWorkgroupCount;

// Shared memory holds the step balance, the total of each segment, and the window's bins.
const uint kStepBalanceOffset = 0u;
const uint kSegmentTotalsOffset = 1u;

uint getBinsOffset() {
  return kSegmentTotalsOffset + uSegmentCount;
}

uint windowStart;

BinAddress getBinAddress(uint bin) {
  return makeSharedAddress(getBinsOffset(), bin - windowStart);
}

// Returns the number of steps that this thread's subgroup processed.
uint accumulateSegments(uint segment, TileRange tileRange) {
  SegmentIterator iterator =
      createIterator(segment, sharedWords[kSegmentTotalsOffset + segment], tileRange);
  SortedTupleQuad next = SortedTupleQuad(uvec4(0u), unpackSamples(0u), unpackSamples(0u));
  loadSortedTuples(iterator, next);
  while (iterator.listIndex < iterator.listEnd) {
    SortedTupleQuad tuples = next;
    advanceIterator(iterator);
    loadSortedTuples(iterator, next);
    for (int i = 0; i < 4; ++i) {
      if (tuples.bins[i] - windowStart < uWindowBins) {
        addTuple(tuples.bins[i], getSample(tuples.weights, i), getSample(tuples.values, i));
      }
    }
  }
  return iterator.steps;
}

void accumulateWindow(uint segment, TileRange tileRange) {
  windowStart = (segment - kCounterWords) * uWindowBins;
  uint binCount = min(uWindowBins, uBinCount - windowStart);
  clearSharedWords(getBinsOffset(), getBinsOffset() + getSharedWordOffset(uWordsPerBin));
  barrier();
  uint steps = accumulateSegments(segment, tileRange);
  if (getSubgroupLane() == 0u) {
    atomicAdd(sharedWords[kStepBalanceOffset], 0u - steps);
  }
  barrier();
  for (uint i = gl_LocalInvocationID.x; i < binCount; i += kWorkgroupSize) {
    flushBin(getBinsOffset(), i, windowStart + i);
  }
  barrier();
}

void reduceSegmentTotals() {
  uint thread = gl_LocalInvocationID.x;
  clearSharedWords(0u, getBinsOffset());
  barrier();
  uint threadsPerSegment = kWorkgroupSize / uSegmentCount;
  uint segmentTotal = 0u;
  for (uint wordOffset = thread; wordOffset < uSortWorkgroupCount * uSegmentCount;
       wordOffset += threadsPerSegment * uSegmentCount) {
    segmentTotal += sortedWords[wordOffset];
  }
  if (thread < threadsPerSegment * uSegmentCount) {
    atomicAdd(sharedWords[kSegmentTotalsOffset + thread % uSegmentCount], segmentTotal);
  }
  barrier();
}

void main() {
  reduceSegmentTotals();
  uint totalStepCount = 0u;
  for (uint segment = kCounterWords; segment < uSegmentCount; ++segment) {
    totalStepCount += sharedWords[kSegmentTotalsOffset + segment];
  }
  uint workgroup = invocation().x / kWorkgroupSize;
  uint workgroupCount = uInvocationCount.x / kWorkgroupSize;
  int stepsPerWorkgroup = int((totalStepCount + workgroupCount - 1u) / workgroupCount);
  int step = stepsPerWorkgroup * int(workgroup);
  for (uint segment = kCounterWords; segment < uSegmentCount && step + stepsPerWorkgroup > 0;
       ++segment) {
    uint stepCount = sharedWords[kSegmentTotalsOffset + segment];
    uint first = mapStepToTile(step, stepCount);
    uint end = mapStepToTile(step + stepsPerWorkgroup, stepCount);
    if (first != end) {
      accumulateWindow(segment, TileRange(first, end - first));
    }
    step -= int(stepCount);
  }

  // Workgroups subtract the steps they processed, so a dropped step changes the consumed count.
  uint thread = gl_LocalInvocationID.x;
  if (thread <= kTokenIndex) {
    uint stepBalance = sharedWords[kStepBalanceOffset] + (workgroup == 0u ? totalStepCount : 0u);
    atomicAdd(outputWords[uCountersOffset + thread],
              (workgroup == 0u ? sharedWords[kSegmentTotalsOffset + thread] : 0u) -
                  (thread == kConsumedIndex ? stepBalance : 0u));
  }
}
