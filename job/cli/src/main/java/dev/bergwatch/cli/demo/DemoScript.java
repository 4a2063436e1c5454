package dev.bergwatch.cli.demo;

import static dev.bergwatch.model.event.EventType.ALERT_RAISED;
import static dev.bergwatch.model.event.EventType.MAINTENANCE_REQUESTED;
import static dev.bergwatch.model.event.EventType.MAINTENANCE_RESOLVED;
import static dev.bergwatch.model.event.EventType.PARTITION_READY;
import static dev.bergwatch.model.event.EventType.VERSION_COMPLETED;
import static dev.bergwatch.model.event.EventType.VIEW_CREATED;

import dev.bergwatch.cli.terminal.Terminal;
import dev.bergwatch.cli.terminal.Terminal.Style;
import dev.bergwatch.model.event.EventType;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** What happens to the demo's table. Each step waits until its events have been read back. */
record DemoScript(Terminal terminal, OrdersWriter writer, CommitHook hook, DemoConsumer consumer) {
  private static final Duration BEAT = Duration.ofMillis(1200);
  private static final Duration ENCORE = Duration.ofSeconds(15);

  /** Returns when the demo stops. */
  void play() {
    step("A new table appears in the catalog.", writer::open, VERSION_COMPLETED);
    step(
        "The first orders arrive, in two Parquet files.",
        () -> writer.append(2, 500),
        VERSION_COMPLETED);
    step(
        "A script switches off the table's garbage collection. Its hook says who it is.",
        by("migration-script", () -> writer.setProperty("gc.enabled", "false")),
        VERSION_COMPLETED,
        ALERT_RAISED);
    step("The schema gains a column.", writer::addCoupons, VERSION_COMPLETED);
    step(
        "A faulty job loads orders with negative totals...",
        by("refund-job", () -> writer.appendNegated(300)),
        VERSION_COMPLETED,
        ALERT_RAISED);
    step(
        "...and the table is rolled back.",
        by("repair-job", writer::undoLastCommit),
        VERSION_COMPLETED,
        ALERT_RAISED);
    step(
        "Orders trickle in and leave small files, enough to be worth compacting.",
        () -> writer.append(3, 20),
        MAINTENANCE_REQUESTED);
    compact();
    step("The shop commits a watermark: yesterday is complete.", writer::closeDay, PARTITION_READY);
    step(
        "Analysts define a view over the orders, and another over that one.",
        writer::createViews,
        VIEW_CREATED,
        VIEW_CREATED);
    step(
        "A clean-up drops a column that the first view reads.",
        by("clean-up-script", writer::dropCountry),
        VERSION_COMPLETED,
        ALERT_RAISED,
        ALERT_RAISED);
    tell("That was the story. Late orders keep arriving until the demo ends; Ctrl-C ends it now.");
    if (!consumer.stopped()) {
      terminal.println(
          "  Meanwhile, in another terminal, with the configuration named at the top:");
      terminal.println("    bergwatch history lake.sales.orders --config FILE");
      terminal.println("    bergwatch lineage lake.sales.orders --config FILE");
      terminal.println("    bergwatch tail --json --config FILE");
      terminal.flush();
    }
    encore();
  }

  private void encore() {
    CompletableFuture<Void> requested = consumer.next(MAINTENANCE_REQUESTED);
    while (!consumer.stopped()) {
      consumer.pause(ENCORE);
      if (requested.isDone()) {
        requested = consumer.next(MAINTENANCE_REQUESTED);
        compact();
      } else {
        step("More orders arrive.", () -> writer.append(1, 50), VERSION_COMPLETED);
      }
    }
  }

  private void compact() {
    step("A compaction answers the request.", writer::compact, MAINTENANCE_RESOLVED);
  }

  private Runnable by(String actor, Runnable commit) {
    return () -> {
      commit.run();
      hook.committed(OrdersWriter.ORDERS, writer.metadataFile(), actor);
    };
  }

  private void step(String narration, Runnable commit, EventType... outcome) {
    if (!consumer.stopped()) {
      tell(narration);
      consumer.watch(commit, outcome);
      consumer.pause(BEAT);
    }
  }

  private void tell(String narration) {
    if (!consumer.stopped()) {
      terminal.println("\n" + terminal.paint(Style.BOLD, "> " + narration));
      terminal.flush();
    }
  }
}
