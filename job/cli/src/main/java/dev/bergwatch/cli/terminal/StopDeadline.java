package dev.bergwatch.cli.terminal;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * Ends a process that was asked to stop and has not. Whatever is blocked may hold the terminal, the
 * log or a shutdown hook, so this uses none of them.
 */
final class StopDeadline {
  private static final Duration STDERR_WAIT = Duration.ofSeconds(1);

  private record Outcome(int exitCode, String words) {}

  private final Duration allowed;
  private volatile Outcome outcome = new Outcome(1, "Stopped");

  StopDeadline(Duration allowed) {
    this.allowed = allowed;
  }

  void setOutcome(int exitCode, String words) {
    outcome = new Outcome(exitCode, words);
  }

  /** Nothing cancels it: the process either exits first, or is halted. */
  void start() {
    after(allowed, this::halt);
  }

  private void halt() {
    Outcome last = outcome;
    // Stderr may be blocked too.
    after(STDERR_WAIT, () -> Runtime.getRuntime().halt(last.exitCode()));
    new PrintStream(new FileOutputStream(FileDescriptor.err), true, StandardCharsets.UTF_8)
        .printf(
            "bergwatch: %s, by force after %d s. Check that its output is being read, and that its disk and servers answer.%n",
            last.words(), allowed.toSeconds());
    Runtime.getRuntime().halt(last.exitCode());
  }

  /** On a thread of its own, since a shared pool may be what is blocked. */
  private static void after(Duration delay, Runnable action) {
    CompletableFuture.delayedExecutor(
            delay.toMillis(), TimeUnit.MILLISECONDS, task -> new Thread(task, "stop").start())
        .execute(action);
  }
}
