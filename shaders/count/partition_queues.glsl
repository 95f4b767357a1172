// One shared-memory queue per partition. All threads enqueue bins. After a barrier, eight threads
// per queue dequeue one line, and the remaining entries stay for the next round.

// The queues are interleaved. The tail of a queue is the offset of its next entry. With this stride
// between entries, the dequeuing threads use different memory banks.
const uint kQueueStride = kPartitionCount + kQueuePaddingWords;

// The tails are double-buffered, so that one set can be reset while the other is read. The sinks
// act as tails far past the end. All stores past the end go to the word at `kQueuesEnd`.
const uint kTailsOffset = kSinksOffset + kSinkCount;
const uint kSinkStart = 0x80000000u;
const uint kQueuesOffset = kTailsOffset + 2u * kPartitionCount;
const uint kQueuesEnd = kQueuesOffset + kQueueEntries * kQueueStride;

uint roundNumber = 0u;

uint getTailOffset(uint partitionIndex) {
  return kTailsOffset + (roundNumber & 1u) * kPartitionCount + partitionIndex;
}

// Never set. If an atomic's operand is the same in all threads, NVIDIA's compiler adds a test for
// equal addresses, which costs more here than it saves.
uniform uint uOpaqueZero;

uint reserveQueueIndex(uint bin, uint isOther) {
  return atomicAdd(sharedWords[selectWordOrSink(getTailOffset(computePartition(bin)), isOther)],
                   kQueueStride + (uOpaqueZero & gl_LocalInvocationID.x));
}

void storeQueueEntry(uint index, uint bin) {
  sharedWords[min(index, kQueuesEnd)] = bin;
}

bool wasQueueFull(int index) {
  return index >= int(kQueuesEnd);
}

uint getAssignedPartition() {
  return gl_LocalInvocationID.x / kPacketsPerLine;
}

// The number of entries in this thread's queue at the last `updateQueueLength`. Zeros follow them.
uint queueLength = 0u;

// Returns the number of entries added in this round.
uint updateQueueLength() {
  uint previousLength = queueLength;
  queueLength =
      min((sharedWords[getTailOffset(getAssignedPartition())] - kQueuesOffset) / kQueueStride,
          kQueueEntries);
  return queueLength - previousLength;
}

// Removes and returns this thread's packet of the first line.
uvec4 dequeuePacket() {
  uint entries[kQueueEntriesPerThread + kPacketEntries];
  for (int i = kQueueEntriesPerThread; i < kQueueEntriesPerThread + kPacketEntries; ++i) {
    entries[i] = 0u;
  }
  for (int i = kQueueEntriesPerThread - 1; i >= 0; --i) {
    uint wordOffset = kQueuesOffset + getAssignedPartition() +
                      (uint(i) * kPacketsPerLine + getLineLane()) * kQueueStride;
    entries[i] = atomicExchange(sharedWords[wordOffset], entries[i + kPacketEntries]);
  }
  queueLength -= min(queueLength, kLineEntries);
  return packEntries(uvec4(entries[0], entries[1], entries[2], entries[3]),
                     uvec4(entries[4], entries[5], entries[6], entries[7]), entries[8]);
}

void startRound() {
  ++roundNumber;
  if (getLineLane() == 0u) {
    sharedWords[getTailOffset(getAssignedPartition())] =
        kQueuesOffset + getAssignedPartition() + queueLength * kQueueStride;
  }
  if (gl_LocalInvocationID.x < kSinkCount) {
    sharedWords[kSinksOffset + gl_LocalInvocationID.x] = kSinkStart;
  }
}
