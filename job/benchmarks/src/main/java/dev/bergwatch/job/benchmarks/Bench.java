package dev.bergwatch.job.benchmarks;

import com.google.errorprone.annotations.FormatMethod;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Locale;
import java.util.stream.Stream;

/** One benchmark's sizes, folders and report. */
final class Bench implements AutoCloseable {
  static final Path CHECKOUT = Path.of(System.getProperty("bergwatch.checkout", "."));

  private final Path kept;
  private final Path scratch;
  private final double scale;
  private final int discoveryBudget;
  private boolean allMet = true;

  Bench(Path work, double scale, int discoveryBudget) throws IOException {
    this.discoveryBudget = discoveryBudget;
    this.scale = scale;
    this.kept = Files.createDirectories(work.resolve("tables-" + scale));
    this.scratch = Files.createTempDirectory(work, "run");
  }

  int scaled(int full) {
    return Math.max(1, (int) Math.round(full * scale));
  }

  /** Polls a second, for a benchmark that may hurry through discovery. */
  int discoveryBudget() {
    return discoveryBudget;
  }

  /** For tables that later runs use again. */
  Path kept(String name) {
    return kept.resolve(name);
  }

  /** Deleted when the benchmark ends. */
  Path scratch(String name) {
    return scratch.resolve(name);
  }

  @FormatMethod
  void note(String format, Object... values) {
    System.out.println("         " + String.format(Locale.ROOT, format, values));
  }

  @FormatMethod
  void target(boolean met, String format, Object... values) {
    allMet &= met;
    System.out.println(
        (met ? "  met    " : "  MISSED ") + String.format(Locale.ROOT, format, values));
  }

  boolean allMet() {
    return allMet;
  }

  /** A time means nothing unless the work was done. */
  static void expect(String what, long expected, long actual) {
    if (expected != actual) {
      throw new IllegalStateException("Expected %d %s, got %d".formatted(expected, what, actual));
    }
  }

  static double secondsSince(long nanos) {
    return (System.nanoTime() - nanos) / 1e9;
  }

  static void delete(Path folder) throws IOException {
    if (Files.exists(folder)) {
      try (Stream<Path> files = Files.walk(folder)) {
        for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
          Files.delete(file);
        }
      }
    }
  }

  @Override
  public void close() throws IOException {
    delete(scratch);
  }
}
