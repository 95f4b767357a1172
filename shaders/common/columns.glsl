// Reads the input columns in quads of four consecutive tuples. For each column that is present, the
// macro NAME is its `SampleType`. `COLUMNS` declares all of them. `MEMBERS` lists MEMBER(name, Words)
// for each, where `Words` is the GLSL type that holds four of its samples.

uniform uint uTupleCount;

// One quad of padding follows the last tuple of each buffer.
#define STORED_COLUMN(name, slot, Words)                                                        \
  layout(std430, binding = slot) restrict readonly buffer name##Block { Words name##Quads[]; }; \
  Words loadQuad_##name(uint quad) {                                                            \
    return name##Quads[quad];                                                                   \
  }

COLUMNS

const uint kCounted = 0u;
const uint kSkipped = 1u;
const uint kDuplicate = 2u;
const uint kPadding = 3u;

struct TupleQuad {
#define MEMBER(name, Words) Words name;
  MEMBERS
#undef MEMBER
  uint quad;
};

// A `quad` past the end loads the last quad, which `unpackStates` then marks as padding.
TupleQuad loadTuples(uint quad) {
  uint index = min(quad, (uTupleCount - 1u) / 4u);
  TupleQuad tuples;
  tuples.quad = quad;
#define MEMBER(name, Words) tuples.name = loadQuad_##name(index);
  MEMBERS
  return tuples;
}

// Returns zeros if the column is absent.
SampleVec4 unpackWeights(TupleQuad tuples) {
#ifdef WEIGHT
  return unpackSamples(tuples.weight);
#else
  return unpackSamples(uvec4(0u));
#endif
}

SampleVec4 unpackValues(TupleQuad tuples) {
#ifdef VALUE
  return unpackSamples(tuples.value);
#else
  return unpackSamples(uvec4(0u));
#endif
}

bool areAllCounted(TupleQuad tuples) {
#ifdef STATE
  return tuples.quad < uTupleCount / 4u && tuples.state == 0u;
#else
  return tuples.quad < uTupleCount / 4u;
#endif
}

uvec4 unpackStates(TupleQuad tuples) {
  uvec4 states = uvec4(kCounted);
#ifdef STATE
  states = unpackSamples(tuples.state).top;
#endif
  for (int i = 0; i < 4; ++i) {
    states[i] = 4u * tuples.quad + uint(i) < uTupleCount ? states[i] : kPadding;
  }
  return states;
}

// A workgroup processes one tile per iteration: `QUADS` quads per thread, all loaded before use.
const uint kTileQuads = kWorkgroupSize * uint(QUADS);

TupleQuad nextTile[QUADS];

void loadTile(uint firstQuad) {
  for (int q = 0; q < QUADS; ++q) {
    nextTile[q] = loadTuples(firstQuad + uint(q) * kWorkgroupSize);
  }
}

// Workgroup w processes the tiles w * `uWorkgroupStride` + i * `uIterationStride`.
uniform uint uTileCount;
uniform uint uWorkgroupStride;
uniform uint uIterationStride;
uniform uint uIterationCount;

uint assignedTileCount;
uint visitedTileCount = 0u;

// Call first, so that the loads overlap the kernel's initialization.
void loadFirstTile() {
  uint first = min(gl_WorkGroupID.x * uWorkgroupStride, uTileCount);
  assignedTileCount =
      min((uTileCount - first + uIterationStride - 1u) / uIterationStride, uIterationCount);
  loadTile(first * kTileQuads + gl_LocalInvocationID.x);
}

bool hasNextTile() {
  return visitedTileCount < assignedTileCount;
}

// Replaces `nextTile`. Call once per tile, as early as possible, so that the loads overlap the
// processing of the current tile.
void prefetchTile() {
  ++visitedTileCount;
  loadTile(nextTile[0].quad + uIterationStride * kTileQuads);
}

TupleQuad currentTile[QUADS];

// As `prefetchTile`, but first moves `nextTile` to `currentTile`.
//
// Each element must be copied and reloaded in the same iteration. After a copy of the whole array,
// by assignment or by a separate loop, Mesa 23.2 to 25.0 reads the reloaded values.
void advanceTile() {
  ++visitedTileCount;
  uint firstQuad = nextTile[0].quad + uIterationStride * kTileQuads;
  for (int q = 0; q < QUADS; ++q) {
    currentTile[q] = nextTile[q];
    nextTile[q] = loadTuples(firstQuad + uint(q) * kWorkgroupSize);
  }
}

// Returns the number of tuples that this invocation has visited, including padding.
uint getVisitedTupleCount() {
  return visitedTileCount * 4u * uint(QUADS);
}
