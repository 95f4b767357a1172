// Scatters bin indices to global-memory buckets through one shared-memory queue per partition. Per
// round, a queue receives at most 64 entries on average and flushes at most one line. Entries
// beyond `kQueueEntries` go to the bin cache, or to a global atomic.

const uint kLastOverloadedRoundOffset = kQueuesEnd + 1u;
void countUniformQuad(uint bin) {
  addToCacheOrOutput(bin, 4u);
}

void enqueueTile(uint bins[kTileBins]) {
  uint indices[kTileBins];
  if (hasDominantBin) {
    uint otherFlags[kTileBins];
    if (countDominantBin(bins, otherFlags)) {
      return;
    }
    for (int i = 0; i < kTileBins; ++i) {
      indices[i] = reserveQueueIndex(bins[i], otherFlags[i]);
    }
  } else {
    for (int i = 0; i < kTileBins; ++i) {
      indices[i] = reserveQueueIndex(bins[i], 1u);
    }
  }
  int maxIndex = 0;
  for (int i = 0; i < kTileBins; ++i) {
    storeQueueEntry(indices[i], bins[i]);
    maxIndex = max(maxIndex, int(indices[i]));
  }
  if (wasQueueFull(maxIndex)) {
    for (int i = 0; i < kTileBins; ++i) {
      if (wasQueueFull(int(indices[i]))) {
        addToCacheOrOutput(bins[i], 1u);
      }
    }
  }
}

uint lineCount = 0u;
// Unused entries of the written lines are zero, and count_partitions.comp counts them like any
// other entry.
uint unusedEntries = 0u;

void writeLine() {
  unusedEntries += kLineEntries - min(queueLength, kLineEntries);
  ++lineCount;
  packets[getPacketIndex(getAssignedPartition(), gl_WorkGroupID.x, lineCount)] = dequeuePacket();
}

void finishBuckets() {
  updateQueueLength();
  while (queueLength != 0u) {
    writeLine();
  }
  packets[getPacketIndex(getAssignedPartition(), gl_WorkGroupID.x, 0u)] = uvec4(lineCount);
  if (getLineLane() == 0u) {
    // These entries are consumed only once count_partitions.comp has counted them.
    atomicAdd(sharedWords[kConsumedIndex], lineCount * kLineEntries);
  }
  if (getLineLane() == 0u && decodeBin(getAssignedPartition(), 0u) < uBinCount) {
    atomicAdd(outputWords[decodeBin(getAssignedPartition(), 0u)], 0u - unusedEntries);
  }
}

// The unit of the round length is eight tuples per thread. The length increases while no queue
// would receive more than `kMaxEntriesPerRound` entries in a longer round. This saves barriers if
// most tuples are in the dominant bin.
const uint kTilesPerLength = 2u / uint(QUADS);
const uint kMaxRoundLength = 16u;
const uint kMaxEntriesPerRound = 80u;

uint computeRoundLength(uint lastLength) {
  return sharedWords[kLastOverloadedRoundOffset] == roundNumber
             ? max(lastLength * 3u / 4u, 1u)
             : min(lastLength + 1u, kMaxRoundLength);
}

const uint kEvictionCountPerTile = kWorkgroupSize / 128u;

void advanceRound(uint roundLength) {
  barrier();
  uint newEntryCount = updateQueueLength();
  if (queueLength > kQueueEntries - kLineEntries) {
    writeLine();
  }
  startRound();
  // Evicts rare bins that overflowed early, which would otherwise exclude contended bins.
  if (bitCount(roundNumber) == 1) {
    flushCache(kEvictionCountPerTile * visitedTileCount);
  }
  if (newEntryCount * (roundLength + 1u) > kMaxEntriesPerRound * roundLength) {
    sharedWords[kLastOverloadedRoundOffset] = roundNumber;
  }
  barrier();
}

void main() {
  loadFirstTile();
  initSharedMemory(getCachedCountOffset(uSlotCount));
  barrier();
  startRound();
  barrier();

  uint lastLength = 0u;
  uint roundStart = 0u;
  while (hasNextTile()) {
    uint roundLength = computeRoundLength(lastLength);
    bool isRoundOver = visitedTileCount == roundStart + roundLength * kTilesPerLength;
    // Computed before the barriers, to overlap the shared-memory accesses of other threads.
    uint bins[kTileBins];
    computeTileBins(bins);
    prefetchTile();
    bool hasUniformQuads = classifyTile(bins);
    if (isRoundOver) {
      advanceRound(roundLength);
      lastLength = roundLength;
      roundStart = visitedTileCount - 1u;
    }
    if (hasUniformQuads) {
      countUniformQuads(bins);
    } else {
      enqueueTile(bins);
    }
  }
  barrier();
  finishBuckets();
  flushDominantBinAndCache();
  flushRejectionCounters();
}
