// Counts more bins than there are words of shared memory, in bit-field counters. Bin b is field b /
// `uFieldWords` of word b % `uFieldWords`. These words start at offset 0, which saves one addition
// per tuple.

uniform uint uFieldWords;
uniform uint uFieldWordsInverse;  // 2^32 / uFieldWords, rounded up
uniform uint uFieldBits;

uint getFieldMask() {
  return (1u << uFieldBits) - 1u;
}

uint locateCounter(uint bin, out uint shift) {
  uint field;
  uint unused;
  umulExtended(bin, uFieldWordsInverse, field, unused);
  shift = field * uFieldBits;
  return bin + field * (0u - uFieldWords);
}

// Returns the previous word, shifted so that the bin's field is lowest. If `mayBeDominant` is
// true, `amount` must be 0 for the dominant bin and 1 for any other.
uint addToCounter(uint bin, uint amount, bool mayBeDominant) {
  uint shift;
  uint word = locateCounter(bin, shift);
  word = mayBeDominant ? selectWordOrSink(word, amount) : word;
  return atomicAdd(sharedWords[word], amount << shift) >> shift;
}

uint getHeadroom(uint fields) {
  return ~fields & getFieldMask();
}

// A counter that increases by this much between an overflow and its handling is likely to overflow
// again soon.
const uint kContentionThreshold = 3u;

// Adds the overflow of a counter to the output, and subtracts its carry from the next field. If
// other additions intervened, and the carry or the borrow propagated into further fields, corrects
// the output of those fields.
void handleOverflow(uint bin, uint previous) {
  uint current = addToCounter(bin, ~getFieldMask(), false);
  if ((current & getFieldMask()) < kContentionThreshold) {
    atomicAdd(outputWords[bin], getFieldMask() + 1u);
  } else {
    addToCacheOrOutput(bin, getFieldMask() + 1u);
  }
  uvec2 upperFields = uvec2(previous, current) >> uFieldBits;
  if (upperFields.y != upperFields.x + 1u &&
      (getHeadroom(upperFields.x) == 0u || getHeadroom(~upperFields.y) == 0u)) {
    uvec4 states = uvec4(upperFields, upperFields.x + 1u, upperFields.y - 1u);
    for (bin += uFieldWords; bin < uBinCount; bin += uFieldWords, states >>= uFieldBits) {
      uvec4 fields = states & getFieldMask();
      uint correction = fields.x + fields.y - fields.z - fields.w;
      if (correction != 0u) {
        atomicAdd(outputWords[bin], correction);
      }
    }
  }
}

// In nearly every tile some thread has an overflow, so all threads handle theirs in the same loop
// iteration, whichever element caused it.
void handleOverflows(uint bins[kTileBins], uint previous[kTileBins]) {
  uint overflowMask = 0u;
  uvec2 last = uvec2(bins[0], previous[0]);
  for (int i = 0; i < kTileBins; ++i) {
    if (getHeadroom(previous[i]) == 0u) {
      overflowMask += 1u << i;
      last = uvec2(bins[i], previous[i]);
    }
  }
  while (overflowMask != 0u) {
    handleOverflow(last.x, last.y);
    overflowMask ^= 1u << findMSB(overflowMask);
    if (overflowMask == 0u) {
      break;
    }
    last = uvec2(bins[0], previous[0]);
    for (int i = 1; i < kTileBins - 1; ++i) {
      if (overflowMask >= 1u << i) {
        last = uvec2(bins[i], previous[i]);
      }
    }
  }
}

void countUniformQuad(uint bin) {
  uint previous = addToCounter(bin, 4u, false);
  if (getHeadroom(previous) < 4u) {
    handleOverflow(bin, previous);
  }
}

void countTile(uint bins[kTileBins]) {
  uint previous[kTileBins];
  if (hasDominantBin) {
    uint otherFlags[kTileBins];
    if (countDominantBin(bins, otherFlags)) {
      return;
    }
    for (int i = 0; i < kTileBins; ++i) {
      previous[i] = addToCounter(bins[i], otherFlags[i], true);
    }
  } else {
    for (int i = 0; i < kTileBins; ++i) {
      previous[i] = addToCounter(bins[i], 1u, false);
    }
  }
  handleOverflows(bins, previous);
}

void main() {
  loadFirstTile();
  initSharedMemory(getCachedCountOffset(uSlotCount));
  barrier();

  while (hasNextTile()) {
    uint bins[kTileBins];
    computeTileBins(bins);
    prefetchTile();
    if (classifyTile(bins)) {
      countUniformQuads(bins);
    } else {
      countTile(bins);
    }
  }
  flushDominantBinAndCache();

  for (uint bin = gl_LocalInvocationID.x; bin < uBinCount; bin += kWorkgroupSize) {
    uint shift;
    uint word = locateCounter(bin, shift);
    uint remainder = (sharedWords[word] >> shift) & getFieldMask();
    if (remainder != 0u) {
      atomicAdd(outputWords[bin], remainder);
    }
  }
  flushRejectionCounters();
}
