// A shared-memory cache of bins that reduces global atomics. A slot belongs to the first bin that
// claims it, which is likely to be a contended bin. Each workgroup uses a different hash function,
// so that no contended bin misses in all workgroups.

uniform uint uSlotCount;
uniform uint uMaxProbeCount;

const uint kNoSlot = 0xFFFFFFFFu;

// The tags start at `tagsOffset`. A tag is the slot's bin plus one, or zero if the slot is free.
uint claimSlot(uint tagsOffset, uint bin) {
  uint hash = bin + 1u;
  uint slot;
  bool isHit;
  uint remainingProbes = uMaxProbeCount;
  do {
    hash *= 0x9E3779B1u * (2u * gl_WorkGroupID.x + 1u);
    uint unused;
    umulExtended(hash, uSlotCount, slot, unused);
    uint tag = sharedWords[tagsOffset + slot];
    if (tag == 0u) {
      tag = atomicCompSwap(sharedWords[tagsOffset + slot], 0u, bin + 1u);
    }
    isHit = tag == 0u || tag == bin + 1u;
  } while (!isHit && --remainingProbes != 0u);
  return isHit ? slot : kNoSlot;
}
