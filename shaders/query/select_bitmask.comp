// Sets one bit for each tuple that lies in a selected bin.

layout(std430, binding = 7) restrict buffer Bitmask { uint bitmask[]; };
layout(std430, binding = 5) restrict buffer Completion {
  uint totalConsumedCount;
  uint tokenSum;
};

// The offset in `tables` of a bitmask with one bit per bin.
uniform uint uSelectedBinsOffset;

// Counts padding and the selected tuples. compact.comp consumes the latter.
uint unconsumedCount = 0u;

uint handleRejectedTuple(uint rejectionCode) {
  unconsumedCount += uint(rejectionCode == kPaddingCode);
  return rejectionCode;
}

void main() {
  loadFirstTile();
  initSharedMemory(1u);
  barrier();

  while (hasNextTile()) {
    advanceTile();
    for (int q = 0; q < QUADS; ++q) {
      uvec4 bins = computeBins(currentTile[q]);
      uint selectedBits = 0u;
      for (int i = 0; i < 4; ++i) {
        if (isBinned(bins[i])) {
          selectedBits |= ((tables[uSelectedBinsOffset + bins[i] / 32u] >> (bins[i] % 32u)) & 1u)
                          << i;
        }
      }
      if (selectedBits != 0u) {
        uint quad = currentTile[q].quad;
        atomicOr(bitmask[quad / 8u], selectedBits << (4u * (quad % 8u)));
        unconsumedCount += uint(bitCount(selectedBits));
      }
    }
  }

  atomicAdd(sharedWords[0], getVisitedTupleCount() - unconsumedCount);
  barrier();
  if (gl_LocalInvocationID.x == 0u) {
    atomicAdd(totalConsumedCount, sharedWords[0]);
    atomicAdd(tokenSum, getWorkgroupToken());
  }
}
