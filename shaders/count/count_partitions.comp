// Workgroup (x, y, z) counts the buckets of partition x. There is one y per `kPartitionCount`
// buckets, rounded down but at least one. If the partition's counters do not fit in shared memory,
// there is one z per window of them.

const int kLinesInFlight = 4;

uint getEntryCount() {
  return 1u << uEntryBits;
}

// The last counter receives the entries of other windows.
const uint kWindowEntries = uint(SHARED_WORDS) - 1u;

uint getWindowStart() {
  return gl_WorkGroupID.z * kWindowEntries;
}

void countEntries(uvec4 packet) {
  for (int i = 0; i < kPacketEntries; ++i) {
    uint entry = unpackEntry(packet, i) & (getEntryCount() - 1u);
#ifdef WINDOWS
    entry = min(entry - getWindowStart(), kWindowEntries);
#endif
    atomicAdd(sharedWords[entry], 1u);
  }
}

uvec4 loadLine(uint producer, int line) {
  return packets[getPacketIndex(gl_WorkGroupID.x, producer, uint(max(line, 0)))];
}

int loadLineCount(uint producer) {
  return int(packets[getPacketIndex(gl_WorkGroupID.x, producer, 0u)].x);
}

// Reads a bucket in reverse, because its last lines may still be in the device's cache.
void countBucket(uint producer, int lastLine, int stride) {
  uvec4 next[kLinesInFlight];
  for (int i = 0; i < kLinesInFlight; ++i) {
    next[i] = loadLine(producer, lastLine - i * stride);
  }
  for (; lastLine > 0; lastLine -= kLinesInFlight * stride) {
    // One loop copies and reloads, for the reason given at `advanceTile` in columns.glsl.
    uvec4 lines[kLinesInFlight];
    for (int i = 0; i < kLinesInFlight; ++i) {
      lines[i] = next[i];
      next[i] = loadLine(producer, lastLine - (kLinesInFlight + i) * stride);
    }
    for (int i = 0; i < kLinesInFlight; ++i) {
      if (lastLine > i * stride) {
        countEntries(lines[i]);
      }
    }
  }
}

// A reader is eight threads. Each reader counts one bucket, then part of a remaining bucket.
void countBuckets() {
  uint readerCount = gl_NumWorkGroups.y * kPartitionCount;
  uint reader = gl_WorkGroupID.y * kPartitionCount + gl_LocalInvocationID.x / kPacketsPerLine;
  uint remainderCount = uProducerCount % readerCount;
  uint remainderStart = uProducerCount - remainderCount;
  uint readersPerBucket = remainderCount == 0u ? 0u : readerCount / remainderCount;
  bool hasRemainder = reader < readersPerBucket * remainderCount;
  uint remainderProducer = hasRemainder ? remainderStart + reader / readersPerBucket : 0u;
  int remainderLineCount = loadLineCount(remainderProducer);
  if (reader < remainderStart) {
    countBucket(reader, loadLineCount(reader), 1);
  }
  if (hasRemainder) {
    countBucket(remainderProducer, remainderLineCount - int(reader % readersPerBucket),
                int(readersPerBucket));
  }
}

void main() {
  uint thread = gl_LocalInvocationID.x;
  uint partitionIndex = gl_WorkGroupID.x;
  uint windowEntries = min(getEntryCount() - getWindowStart(), kWindowEntries);
  clearSharedWords(0u, windowEntries);
  barrier();
  countBuckets();
  barrier();

  uint consumedCount = 0u;
  for (uint entry = thread; entry < windowEntries; entry += kWorkgroupSize) {
    uint bin = decodeBin(partitionIndex, getWindowStart() + entry);
    uint count = sharedWords[entry];
    consumedCount += count;
    if (count != 0u && bin < uBinCount) {
      atomicAdd(outputWords[bin], count);
    }
  }

  // Counter 0 belongs to invocation 0, which has already read it.
  if (thread == 0u) {
    sharedWords[0] = 0u;
  }
  barrier();
  atomicAdd(sharedWords[0], consumedCount);
  barrier();
  if (thread == 0u) {
    atomicAdd(outputWords[uCountersOffset + kConsumedIndex], sharedWords[0]);
  }
}
