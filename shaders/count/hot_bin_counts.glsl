// Redirects global atomic additions to the bin cache if the bin has a slot. The cache starts at
// `uCacheOffset` and holds all tags, then all counts.

uniform uint uCacheOffset;

uint getCachedCountOffset(uint slot) {
  return uCacheOffset + uSlotCount + slot;
}

void addToCacheOrOutput(uint bin, uint amount) {
  uint slot = claimSlot(uCacheOffset, bin);
  if (slot == kNoSlot) {
    atomicAdd(outputWords[bin], amount);
  } else {
    atomicAdd(sharedWords[getCachedCountOffset(slot)], amount);
  }
}

// Flushes and frees the slots whose count is at most `maxCount`. No thread may add concurrently.
void flushCache(uint maxCount) {
  for (uint slot = gl_LocalInvocationID.x; slot < uSlotCount; slot += kWorkgroupSize) {
    uint tag = sharedWords[uCacheOffset + slot];
    uint count = sharedWords[getCachedCountOffset(slot)];
    if (tag != 0u && count <= maxCount) {
      atomicAdd(outputWords[tag - 1u], count);
      sharedWords[uCacheOffset + slot] = 0u;
      sharedWords[getCachedCountOffset(slot)] = 0u;
    }
  }
}
