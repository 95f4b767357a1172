#pragma once

#include <cstdint>

// The constants of the device selection. Times are in seconds.

namespace gpuhist {

/// A smaller pass takes the CPU less time than a GPU needs for one dispatch and its readback.
constexpr std::uint64_t kMinScheduledTupleCount = 1U << 17;
/// The time of the shortest pass on a GPU: 0.15 ms on an H200, and a margin for what it must save.
constexpr double kMinOffloadedSeconds = 0.0003;

/// Preparatory work may lengthen a pass by this fraction, or an update to `kInteractiveSeconds`.
/// With the overshoot of one task, that stays below 1.5 times the pass or a frame at 30 Hz.
constexpr double kPreparationShare = 0.35;
constexpr double kInteractiveSeconds = 0.024;

/// A context and a program take about 0.5 s, for which a process would wait at its exit. They are
/// requested after a few updates that together took about as long, or after many shorter ones.
constexpr std::uint64_t kMinLongUpdateCount = 3;
constexpr std::uint64_t kMinShortUpdateCount = 16;
constexpr double kMinSeriesSeconds = 0.25;
/// The CPU time after which it is worth compiling in the foreground, if there is no other way.
constexpr double kBlockingCompilationSeconds = 0.5;

/// A GPU is first timed on this many tuples, and then on `kProbeGrowth` times more each time.
constexpr std::uint64_t kFirstProbeTupleCount = 1U << 15;
constexpr std::uint64_t kProbeGrowth = 4;
/// The CPU time until a GPU that was slower or unavailable is tried again. It doubles each time.
constexpr double kFirstRetrySeconds = 1;

/// The time to build an index, in scans: 21 to 28 for 2^28 floats on one EPYC core with AVX2.
constexpr double kIndexBuildScanCount = 24;
/// An index answers one bin in the time that a scan takes for this many tuples.
constexpr std::uint64_t kMinTuplesPerIndexedBin = 32;
constexpr std::uint64_t kMinTuplesPerWeightedBinDigit = 64;

}  // namespace gpuhist
