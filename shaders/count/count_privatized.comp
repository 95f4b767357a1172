// Counts bins that fit in shared memory, in interleaved copies so that adjacent threads do not
// contend. The rejection counters are eight extra bins before bin 0, so all tuples take one path.

uniform uint uCopyBits;

uint handleRejectedTuple(uint rejectionCode) {
  return rejectionCode;
}

uint getCounterOffset(uint bin, uint copy) {
  uint copies = 1u << uCopyBits;
  return bin * copies + (kCounterWords * copies + (copy & (copies - 1u)));
}

uint sumCounterCopies(uint bin) {
  uint count = 0u;
  for (uint copy = 0u; copy < 1u << uCopyBits; ++copy) {
    count += sharedWords[getCounterOffset(bin, copy + gl_LocalInvocationID.x)];
  }
  return count;
}

void main() {
  loadFirstTile();
  uint thread = gl_LocalInvocationID.x;
  initSharedMemory(getCounterOffset(uBinCount, 0u));
  barrier();

  while (hasNextTile()) {
    advanceTile();
    for (int q = 0; q < QUADS; ++q) {
      uvec4 bins = computeBins(currentTile[q]);
      for (int i = 0; i < 4; ++i) {
        atomicAdd(sharedWords[getCounterOffset(bins[i], thread)], 1u);
      }
    }
  }
  barrier();

  for (uint bin = thread; bin < uBinCount; bin += kWorkgroupSize) {
    uint count = sumCounterCopies(bin);
    if (count != 0u) {
      atomicAdd(outputWords[bin], count);
    }
  }
  if (thread < kCounterWords) {
    flushRejectionCounter(sumCounterCopies(kFirstRejectionCode + thread));
  }
}
