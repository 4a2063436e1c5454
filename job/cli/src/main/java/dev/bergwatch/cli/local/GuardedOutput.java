package dev.bergwatch.cli.local;

import dev.bergwatch.job.pipeline.LineOutput;
import org.jspecify.annotations.Nullable;

/**
 * Remembers the first failure of an output and repeats it from then on, so that no checkpoint can
 * move the position past lines which were never written.
 */
final class GuardedOutput implements LineOutput {
  private final LineOutput output;
  private volatile @Nullable RuntimeException failure;

  GuardedOutput(LineOutput output) {
    this.output = output;
  }

  @Override
  public void println(byte[] line) {
    guard(() -> output.println(line));
  }

  @Override
  public void flush() {
    guard(output::flush);
  }

  /** Throws what the output threw, if it has. */
  void check() {
    RuntimeException first = failure;
    if (first != null) {
      throw first;
    }
  }

  private synchronized void guard(Runnable write) {
    check();
    try {
      write.run();
    } catch (RuntimeException e) {
      failure = e;
      throw e;
    }
  }
}
