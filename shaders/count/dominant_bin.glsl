// Fast paths for kernels that contend when many tuples are in the same bin. Each thread counts one
// dominant bin, such as that of a background value, in a register. A uniform quad, whose four
// tuples are in the same bin, takes one addition.

const int kTileBins = 4 * QUADS;

uint dominantBin = 0u;
uint dominantCount = 0u;
uint dominantCountBeforeTile = 0u;
uint dominantCountInLastTile;
// While this is false, the thread skips the comparisons with `dominantBin`.
bool hasDominantBin = false;

void setDominantBin(uint bin) {
  if (dominantCount != 0u) {
    addToCacheOrOutput(dominantBin, dominantCount);
  }
  dominantBin = bin;
  dominantCount = 0u;
  dominantCountBeforeTile = 0u;
  hasDominantBin = true;
}

// Counts the elements of `bins` that equal `dominantBin`. Sets `otherFlags` to 0 for those and to 1
// for the rest. Returns true if all elements equal it.
bool countDominantBin(uint bins[kTileBins], out uint otherFlags[kTileBins]) {
  uint otherCount = 0u;
  for (int i = 0; i < kTileBins; ++i) {
    otherFlags[i] = min(bins[i] ^ dominantBin, 1u);
    otherCount += otherFlags[i];
  }
  dominantCount += uint(kTileBins) - otherCount;
  return otherCount == 0u;
}

// Atomics for the dominant bin go to a sink: an unused word in a separate memory bank for each
// thread. This is faster than a branch.
const uint kSinksOffset = kCounterWords;

uint selectWordOrSink(uint word, uint isOther) {
  uint sink = uReservedOffset + kSinksOffset + gl_LocalInvocationID.x % kSinkCount;
  return isOther * (word - sink) + sink;
}

// Defined by each kernel.
void countUniformQuad(uint bin);

// Returns true if each quad lies in one bin, as in sorted data.
bool areQuadsUniform(uint bins[kTileBins]) {
  uint differences = 0u;
  for (int i = 0; i < kTileBins; ++i) {
    differences |= bins[i] ^ bins[i / 4 * 4];
  }
  return differences == 0u;
}

// A uniform, so that the loop is not unrolled: smaller code makes the common path faster.
uniform int uQuadsPerThread = QUADS;

void countUniformQuads(uint bins[kTileBins]) {
  for (int q = 0; q < uQuadsPerThread; ++q) {
    countUniformQuad(bins[0]);
    for (int i = 4; i < kTileBins; i += 4) {
      bins[i - 4] = bins[i];
    }
  }
}

// Maps a rejected tuple to the dominant bin, and compensates by decrementing that bin's count.
uint handleRejectedTuple(uint rejectionCode) {
  countRejection(rejectionCode);
  --dominantCount;
  hasDominantBin = true;
  return dominantBin;
}

// Computes the bins of this thread's tuples in `nextTile`.
void computeTileBins(out uint bins[kTileBins]) {
  dominantCountInLastTile = dominantCount - dominantCountBeforeTile;
  dominantCountBeforeTile = dominantCount;
  hasDominantBin = hasDominantBin && dominantCountInLastTile != 0u;
  for (int q = 0; q < QUADS; ++q) {
    uvec4 quad = computeBins(nextTile[q]);
    for (int i = 0; i < 4; ++i) {
      bins[4 * q + i] = quad[i];
    }
  }
}

// Returns true if the tile should be counted with `countUniformQuads`. The dominant bin is kept
// while it occurs in every tile. Its replacement is a bin shared by distant tuples, which rarely
// match by chance.
bool classifyTile(uint bins[kTileBins]) {
  bool hasUniformQuads = false;
  if (bins[0] == bins[3] && (bins[0] != dominantBin || !hasDominantBin)) {
    if (dominantCountInLastTile == 0u && bins[0] == bins[min(6, kTileBins - 2)]) {
      setDominantBin(bins[0]);
    } else {
      hasUniformQuads = areQuadsUniform(bins);
    }
  }
  return hasUniformQuads;
}

// Threads with the same dominant bin as thread 0 reduce their counts in these two words, which
// follow the rejection counters.
const uint kDominantBinOffset = 6u;
const uint kDominantCountOffset = 7u;

void flushDominantBinAndCache() {
  if (gl_LocalInvocationID.x == 0u) {
    sharedWords[uReservedOffset + kDominantBinOffset] = dominantBin;
  }
  barrier();
  if (dominantBin == sharedWords[uReservedOffset + kDominantBinOffset]) {
    atomicAdd(sharedWords[uReservedOffset + kDominantCountOffset], dominantCount);
    dominantCount = 0u;
  }
  barrier();
  if (gl_LocalInvocationID.x == 0u) {
    dominantCount += sharedWords[uReservedOffset + kDominantCountOffset];
  }
  if (dominantCount != 0u) {
    atomicAdd(outputWords[dominantBin], dominantCount);
  }
  flushCache(~0u);
}
