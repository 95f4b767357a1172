// The rejection counters of a workgroup, in shared memory.

// Zero, except in count_packed.comp.
uniform uint uReservedOffset;

void countRejection(uint rejectionCode) {
  atomicAdd(sharedWords[uReservedOffset + rejectionCode - kFirstRejectionCode], 1u);
}

// Invocation i passes the workgroup's counter i as `count`.
void flushRejectionCounter(uint count) {
  uint index = gl_LocalInvocationID.x;
  count = index == kConsumedIndex ? kWorkgroupSize * getVisitedTupleCount() - count : count;
  count = index == kTokenIndex ? getWorkgroupToken() : count;
  if (index <= kTokenIndex && count != 0u) {
    atomicAdd(outputWords[uCountersOffset + index], count);
  }
}

void flushRejectionCounters() {
  flushRejectionCounter(sharedWords[uReservedOffset + gl_LocalInvocationID.x % kCounterWords]);
}
