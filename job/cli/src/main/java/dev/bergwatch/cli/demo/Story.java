package dev.bergwatch.cli.demo;

import static dev.bergwatch.model.event.EventType.ALERT_RAISED;
import static dev.bergwatch.model.event.EventType.MAINTENANCE_REQUESTED;
import static dev.bergwatch.model.event.EventType.MAINTENANCE_RESOLVED;
import static dev.bergwatch.model.event.EventType.VERSION_COMPLETED;

import dev.bergwatch.cli.terminal.Terminal;
import dev.bergwatch.cli.terminal.Terminal.Style;
import dev.bergwatch.model.event.EventType;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** What happens to the demo's table. Each step waits until its events have been read back. */
final class Story {
  private static final Duration BEAT = Duration.ofMillis(1200);
  private static final Duration ENCORE = Duration.ofSeconds(15);

  private final Terminal terminal;
  private final Shop shop;
  private final Audience audience;

  Story(Terminal terminal, Shop shop, Audience audience) {
    this.terminal = terminal;
    this.shop = shop;
    this.audience = audience;
  }

  /** Returns when the demo stops. */
  void play() {
    step("A new table appears in the catalog.", shop::open, VERSION_COMPLETED);
    step(
        "The first orders arrive, in two Parquet files.",
        () -> shop.append(2, 500),
        VERSION_COMPLETED);
    step(
        "Someone switches off the table's garbage collection.",
        () -> shop.setProperty("gc.enabled", "false"),
        VERSION_COMPLETED,
        ALERT_RAISED);
    step("The schema gains a column.", shop::addCoupons, VERSION_COMPLETED);
    step(
        "A faulty job loads a batch that it should not have...",
        () -> shop.append(1, 300),
        VERSION_COMPLETED);
    step("...and the table is rolled back.", shop::undoLastCommit, VERSION_COMPLETED, ALERT_RAISED);
    step(
        "Orders trickle in and leave small files, enough to be worth compacting.",
        () -> shop.append(3, 20),
        MAINTENANCE_REQUESTED);
    compact();
    tell("That was the story. Orders keep arriving until the demo ends; Ctrl-C ends it now.");
    if (!audience.stopped()) {
      terminal.println(
          "  Meanwhile, in another terminal, with the configuration named at the top:");
      terminal.println("    bergwatch history lake.sales.orders --config FILE");
      terminal.println("    bergwatch tail --json --config FILE");
      terminal.flush();
    }
    encore();
  }

  private void encore() {
    CompletableFuture<Void> requested = audience.next(MAINTENANCE_REQUESTED);
    while (!audience.stopped()) {
      audience.pause(ENCORE);
      if (requested.isDone()) {
        requested = audience.next(MAINTENANCE_REQUESTED);
        compact();
      } else {
        step("More orders arrive.", () -> shop.append(1, 50), VERSION_COMPLETED);
      }
    }
  }

  private void compact() {
    step("A compaction answers the request.", shop::compact, MAINTENANCE_RESOLVED);
  }

  private void step(String narration, Runnable commit, EventType... outcome) {
    if (!audience.stopped()) {
      tell(narration);
      audience.watch(commit, outcome);
      audience.pause(BEAT);
    }
  }

  private void tell(String narration) {
    if (!audience.stopped()) {
      terminal.println("\n" + terminal.paint(Style.BOLD, "> " + narration));
      terminal.flush();
    }
  }
}
