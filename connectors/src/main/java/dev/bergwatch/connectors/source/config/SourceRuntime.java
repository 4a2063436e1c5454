package dev.bergwatch.connectors.source.config;

import dev.bergwatch.connectors.concurrent.MemoryBudget;
import dev.bergwatch.connectors.concurrent.Threads;
import java.time.InstantSource;
import java.util.SplittableRandom;
import java.util.concurrent.ExecutorService;
import java.util.random.RandomGenerator;

/**
 * What a reader or the enumerator takes from the process that it runs in. Tests pass their own.
 *
 * @param executor runs all I/O, and must start each task at once
 * @param maxBytesAhead how far a fetch may get ahead of the output before it pauses
 */
public record SourceRuntime(
    InstantSource clock,
    ExecutorService executor,
    RandomGenerator random,
    MemoryBudget memory,
    int maxBytesAhead) {

  public static SourceRuntime system(String threadName, MemoryBudget memory) {
    return new SourceRuntime(
        InstantSource.system(),
        Threads.cached(threadName),
        new SplittableRandom(),
        memory,
        256 << 10);
  }
}
