// Accumulates tuples in input order. With `CACHED`, shared memory holds the bins that claim a cache
// slot. Otherwise it holds one window of bins, and each further window takes another dispatch.

uniform uint uWindowStart;
uniform uint uWindowBins;

uint getBinsOffset() {
  return CACHED ? kCounterWords + uSlotCount : kCounterWords;
}

BinAddress getBinAddress(uint bin) {
  if (CACHED) {
    uint slot = claimSlot(kCounterWords, bin);
    return slot == kNoSlot ? makeGlobalAddress(bin) : makeSharedAddress(getBinsOffset(), slot);
  }
  return makeSharedAddress(getBinsOffset(), bin - uWindowStart);
}

uint handleRejectedTuple(uint rejectionCode) {
  countRejection(rejectionCode);
  return rejectionCode;
}

void main() {
  loadFirstTile();
  uint sharedBinCount = CACHED ? uSlotCount : uWindowBins;
  initSharedMemory(getBinsOffset() + getSharedWordOffset(uWordsPerBin));
  barrier();

  while (hasNextTile()) {
    advanceTile();
    for (int q = 0; q < QUADS; ++q) {
      uvec4 bins = computeBins(currentTile[q]);
      for (int i = 0; i < 4; ++i) {
        if (bins[i] - uWindowStart < uWindowBins) {
          addTuple(bins[i], getSample(unpackWeights(currentTile[q]), i),
                   getSample(unpackValues(currentTile[q]), i));
        }
      }
    }
  }
  barrier();

  for (uint i = gl_LocalInvocationID.x; i < sharedBinCount; i += kWorkgroupSize) {
    uint bin = CACHED ? sharedWords[kCounterWords + i] - 1u : uWindowStart + i;
    if (isBinned(bin)) {
      flushBin(getBinsOffset(), i, bin);
    }
  }
  // Every window writes the completion counters, but only the first writes the rejection counts.
  if (uWindowStart == 0u || gl_LocalInvocationID.x >= kRejectionCounterCount) {
    flushRejectionCounters();
  }
}
