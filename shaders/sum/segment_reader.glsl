// Reads the segments of one window. A subgroup here is a set of consecutive threads, independent of
// the hardware's subgroup size.

layout(std430, binding = 0) readonly buffer SortedWords { uint sortedWords[]; };
layout(std430, binding = 1) readonly buffer SortedQuads { uvec4 sortedQuads[]; };

uniform uint uTileCount;

// Workgroups that share a window each read one tile range of every block of tiles. This balances
// the load, and makes all of them advance through memory together.
const uint kTilesPerBlock = 251u;

// A subgroup reads one segment, one quad per thread at a time. Its size grows with the mean segment
// length.
uint subgroupSize;

struct TileRange {
  uint first;
  uint size;
};

// Maps a step of the window to a tile index within a block.
uint mapStepToTile(int step, uint stepCount) {
  return min(uint(max(step, 0)), stepCount) * min(kTilesPerBlock, uTileCount) / stepCount;
}

// Iterates over a subgroup's segments of one window. `listIndex` indexes the tiles of
// `tileRange` in all blocks.
struct SegmentIterator {
  uint segment;
  TileRange tileRange;
  uint listIndex;
  uint listEnd;
  uint tile;
  uvec2 quads;
  uint nextTile;
  uint nextSpan;
  uint steps;
};

uint countTiles(TileRange tileRange) {
  uint remainder = uTileCount % kTilesPerBlock;
  uint lastBlockTileCount = min(remainder - min(remainder, tileRange.first), tileRange.size);
  return uTileCount / kTilesPerBlock * tileRange.size + lastBlockTileCount;
}

void prefetchSpan(inout SegmentIterator iterator, uint listIndex) {
  TileRange tileRange = iterator.tileRange;
  iterator.nextTile =
      listIndex / tileRange.size * kTilesPerBlock + tileRange.first + listIndex % tileRange.size;
  iterator.nextSpan =
      sortedWords[getSpanOffset(min(iterator.nextTile, uTileCount - 1u), iterator.segment)];
}

uint getSubgroupCount() {
  return kWorkgroupSize >> findMSB(subgroupSize);
}

uint getSubgroupLane() {
  return gl_LocalInvocationID.x & (subgroupSize - 1u);
}

void startSegment(inout SegmentIterator iterator) {
  bool isValid = iterator.listIndex < iterator.listEnd;
  iterator.tile = iterator.nextTile;
  iterator.quads = isValid ? unpackSpan(iterator.nextSpan) : uvec2(0u);
  iterator.steps += isValid ? countSteps(iterator.nextSpan) : 0u;
  prefetchSpan(iterator, iterator.listIndex + getSubgroupCount());
}

// `stepCount` is the step count of the whole window.
SegmentIterator createIterator(uint segment, uint stepCount, TileRange tileRange) {
  subgroupSize = min(kStepQuads << findMSB(max(stepCount / uTileCount / 2u, 1u)), kWorkgroupSize);
  SegmentIterator iterator;
  iterator.segment = segment;
  iterator.steps = 0u;
  iterator.tileRange = tileRange;
  iterator.listIndex = gl_LocalInvocationID.x / subgroupSize;
  iterator.listEnd = countTiles(tileRange);
  prefetchSpan(iterator, iterator.listIndex);
  startSegment(iterator);
  return iterator;
}

void advanceIterator(inout SegmentIterator iterator) {
  iterator.quads.x += subgroupSize;
  if (iterator.quads.x >= iterator.quads.y) {
    iterator.listIndex += getSubgroupCount();
    startSegment(iterator);
  }
}

// The first and last quad of a segment may hold tuples of other segments.
struct SortedTupleQuad {
  uvec4 bins;
  SampleVec4 weights;
  SampleVec4 values;
};

uvec4 loadPlane(uint tile, uint plane, uint quad) {
  return sortedQuads[getPlaneOffset(tile, plane) / 4u + quad];
}

SampleVec4 loadColumn(uint tile, uint firstPlane, int planeCount, uint quad) {
  return SampleVec4(planeCount > 1 ? loadPlane(tile, firstPlane + 1u, quad) : uvec4(0u),
                    planeCount > 0 ? loadPlane(tile, firstPlane, quad) : uvec4(0u));
}

void loadSortedTuples(SegmentIterator iterator, inout SortedTupleQuad tuples) {
  uint quad = iterator.quads.x + getSubgroupLane();
  tuples.bins = uvec4(kFirstRejectionCode);
  if (quad < iterator.quads.y) {
    tuples.bins = loadPlane(iterator.tile, 0u, quad);
    tuples.weights = loadColumn(iterator.tile, kWeightPlane, WEIGHT_PLANES, quad);
    tuples.values = loadColumn(iterator.tile, kValuePlane, VALUE_PLANES, quad);
  }
}
