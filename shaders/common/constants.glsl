// The memory layout that the kernels and the host share. This file is also compiled as C++ (see
// gl/config/ShaderConstants.h), so it contains only declarations of scalar constants.

// The words that are reserved for rejection and completion counters, in shared memory and after the
// bins of the output.
const uint kCounterWords = 8u;
// The negative bin index that selects the first of those counters, for overflow.
const uint kFirstRejectionCode = 0u - kCounterWords;

// The dummy counters that receive the updates of a dominant bin, one for each memory bank.
const uint kSinkCount = 32u;

// Partitioned counts: the threads that handle one 128-byte line, and the size of a queue.
const uint kPacketsPerLine = 8u;
const int kQueueEntriesPerThread = 11;
const uint kQueueEntries = kPacketsPerLine * uint(kQueueEntriesPerThread);
// The padding words between consecutive entries of the interleaved queues.
const uint kQueuePaddingWords = 4u;

// Sorted sums: the copies of each segment's counter, and the quads in one step of work.
const uint kCounterCopies = 4u;
const uint kStepQuads = 8u;

// Summaries: the maxima that each workgroup outputs, and the offset that makes a bit index positive.
const int kStatisticCount = 4;
const int kBitBias = 2048;

// Set in an entry of a lookup table whose cell contains several edges.
const uint kMultiEdgeFlag = 0x80000000u;
