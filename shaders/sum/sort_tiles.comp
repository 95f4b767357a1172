// Sorts each tile by segment, through shared memory so that the global stores are coalesced.

layout(std430, binding = 7) restrict writeonly buffer Sorted { uint sorted[]; };

// Adjacent threads increment different copies of a counter. `allocateSegment` then replaces each
// copy by the start index of its tuples.
const uint kAllocatedCountOffset = kTileTuples;
const uint kCountersOffset = kAllocatedCountOffset + 1u;

uint handleRejectedTuple(uint rejectionCode) {
  return rejectionCode;
}

uint getCounterOffset(uint segment, uint copy) {
  return kCountersOffset + segment * kCounterCopies + copy;
}

uint computeSegment(uint bin) {
  return isBinned(bin) ? kCounterWords + bin / uWindowBins : bin - kFirstRejectionCode;
}

// Returns the tile's contribution to the segment's total.
uint allocateSegment(uint tile, uint segment) {
  uint prefixSums[kCounterCopies];
  uint count = 0u;
  for (uint copy = 0u; copy < kCounterCopies; ++copy) {
    prefixSums[copy] = count;
    count += sharedWords[getCounterOffset(segment, copy)];
  }
  uint first = atomicAdd(sharedWords[kAllocatedCountOffset], count);
  for (uint copy = 0u; copy < kCounterCopies; ++copy) {
    sharedWords[getCounterOffset(segment, copy)] = first + prefixSums[copy];
  }
  uint span = packSpan(first, count);
  sorted[getSpanOffset(tile, segment)] = span;
  return segment < kCounterWords ? count : countSteps(span);
}

void writePlane(uint tile, uint plane, uvec4 indices, uvec4 words) {
  if (plane != 0u) {
    barrier();
  }
  for (int i = 0; i < 4; ++i) {
    sharedWords[indices[i]] = words[i];
  }
  barrier();
  for (uint i = 0u; i < 4u; ++i) {
    uint index = i * kWorkgroupSize + gl_LocalInvocationID.x;
    sorted[getPlaneOffset(tile, plane) + index] = sharedWords[index];
  }
}

void writeColumn(uint tile, uint firstPlane, int planeCount, uvec4 indices, SampleVec4 samples) {
  for (int i = 0; i < planeCount; ++i) {
    writePlane(tile, firstPlane + uint(i), indices, i == 0 ? samples.top : samples.low);
  }
}

void main() {
  loadFirstTile();
  uint thread = gl_LocalInvocationID.x;
  initSharedMemory(getCounterOffset(uSegmentCount, 0u));
  barrier();

  uint segmentTotal = 0u;
  while (hasNextTile()) {
    advanceTile();
    TupleQuad tuples = currentTile[0];
    uint tile = tuples.quad / kTileQuads;
    uvec4 bins = computeBins(tuples);
    uvec4 counters;
    uvec4 indices;
    for (int i = 0; i < 4; ++i) {
      counters[i] = getCounterOffset(computeSegment(bins[i]), thread % kCounterCopies);
      indices[i] = atomicAdd(sharedWords[counters[i]], 1u);
    }
    barrier();
    if (thread < uSegmentCount) {
      segmentTotal += allocateSegment(tile, thread);
    }
    barrier();
    for (int i = 0; i < 4; ++i) {
      indices[i] += sharedWords[counters[i]];
    }
    writePlane(tile, 0u, indices, bins);
    // The barriers of the following planes separate this clear from the next tile.
    clearSharedWords(kAllocatedCountOffset, getCounterOffset(uSegmentCount, 0u));
    writeColumn(tile, kWeightPlane, WEIGHT_PLANES, indices, unpackWeights(tuples));
    writeColumn(tile, kValuePlane, VALUE_PLANES, indices, unpackValues(tuples));
  }
  segmentTotal = thread == kConsumedIndex ? kWorkgroupSize * getVisitedTupleCount() - segmentTotal
                                          : segmentTotal;
  segmentTotal = thread == kTokenIndex ? getWorkgroupToken() : segmentTotal;
  if (thread < uSegmentCount) {
    sorted[gl_WorkGroupID.x * uSegmentCount + thread] = segmentTotal;
  }
}
