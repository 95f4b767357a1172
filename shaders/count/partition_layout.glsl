// Large bin counts take two kernels. partition.comp scatters the tuples to partitions of the bins,
// and count_partitions.comp counts each partition in shared memory.
//
// Each producer workgroup has one bucket of 128-byte lines per partition. A line is eight packets,
// one per thread that handles it. A packet holds eight 16-bit or nine 14-bit entries, whose low
// `uEntryBits` bits are those of the bin index. Adjacent bins belong to different partitions, so
// that any smooth distribution loads the partitions equally.

const int kPacketEntries = PACKET_ENTRIES;
const uint kLineEntries = kPacketsPerLine * uint(kPacketEntries);
const uint kPartitionCount = gl_WorkGroupSize.x / kPacketsPerLine;

uniform uint uProducerCount;
uniform uint uEntryBits;

// Line 0 of a bucket holds the number of lines that follow. Lines with the same index are
// contiguous, so that both kernels access memory sequentially.
layout(std430, binding = 5) restrict buffer Buckets { uvec4 packets[]; };

uint getLineLane() {
  return gl_LocalInvocationID.x % kPacketsPerLine;
}

uint getPacketIndex(uint partitionIndex, uint producer, uint line) {
  return ((line * uProducerCount + producer) * kPartitionCount + partitionIndex) * kPacketsPerLine +
         getLineLane();
}

uint computePartition(uint bin) {
  return (bin ^ (bin >> uEntryBits)) & (kPartitionCount - 1u);
}

uint decodeBin(uint partitionIndex, uint entry) {
  return ((partitionIndex ^ entry) & (kPartitionCount - 1u)) << uEntryBits | entry;
}

// The ninth entry is stored in the two high bits of each of the other eight.
const uint kNinthEntryMask = kPacketEntries == 9 ? 0xC000C000u : 0u;
const uvec4 kNinthEntryShifts = uvec4(14u, 12u, 10u, 8u);

uvec4 packEntries(uvec4 first, uvec4 second, uint ninth) {
  uvec4 halves = uvec4(bitfieldInsert(ninth, ninth >> 8, 16, 16));
  return (bitfieldInsert(first, second, 16, 16) & ~kNinthEntryMask) |
         ((halves << kNinthEntryShifts) & kNinthEntryMask);
}

// Only the low `uEntryBits` bits of the result are defined.
uint unpackEntry(uvec4 packet, int i) {
  uvec4 bitPairs = (packet & kNinthEntryMask) >> kNinthEntryShifts;
  uint halves = bitPairs.x | bitPairs.y | bitPairs.z | bitPairs.w;
  return i == 8 ? halves | (halves >> 8) : packet[i % 4] >> (i / 4 * 16);
}
