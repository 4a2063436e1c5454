package dev.bergwatch.analysis.alerts;

import dev.bergwatch.analysis.text.Text;
import dev.bergwatch.connectors.concurrent.RateLimiter;
import dev.bergwatch.connectors.storage.Failures;
import dev.bergwatch.model.event.Alert;
import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.EventScope;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.Fingerprint;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a feed that throws from failing the job, which would restart and meet the same event again.
 * The call is skipped and counted, and the {@code feed-failed} rule says so. Thread-safe.
 */
public final class FeedGuard {
  /** The counter of skipped calls. */
  public static final String METRIC = "feedFailures";

  /** Stands for the table of a timer that does not know its name, or is for all tables. */
  public static final String ANY_TABLE = "*.*";

  private static final Logger LOG = LoggerFactory.getLogger(FeedGuard.class);

  /** Ten alerts at once, then one a minute, whose count covers the calls in between. */
  private final RateLimiter alertRate = new RateLimiter(1.0 / 60, 600_000);

  private final String feed;
  private final AlertSettings settings;
  private final Runnable onFailure;
  private long failures;
  private int unreported;

  /**
   * What a feed is called for. Nothing in it needs decoding, since that may be what fails.
   *
   * @param table {@code catalog.namespace.table}
   * @param event null for a timer
   */
  public record Call(String tableId, String table, @Nullable Event event, long nowMs) {
    public static Call of(Event event, long nowMs) {
      return new Call(event.tableId(), event.key(), event, nowMs);
    }
  }

  public FeedGuard(String feed, AlertSettings settings, Runnable onFailure) {
    this.feed = feed;
    this.settings = settings;
    this.onFailure = onFailure;
  }

  /**
   * Runs a step, and returns false if it threw. The step must neither emit nor touch stored state:
   * to skip a failure of those would lose data.
   */
  public boolean run(Call call, Consumer<Event> alerts, Runnable step) {
    try {
      step.run();
      return true;
    } catch (Exception | StackOverflowError | LinkageError failure) {
      skipped(call, failure, alerts);
      return false;
    }
  }

  private synchronized void skipped(Call call, Throwable failure, Consumer<Event> alerts) {
    Event event = call.event();
    String what = event == null ? "a timer" : event.type().shortName() + " event " + event.id();
    String message =
        RuleMatch.oneLine(
            "The %s feed skipped %s: %s".formatted(feed, what, Failures.describe(failure)));
    onFailure.run();
    if (Long.bitCount(++failures) == 1) {
      LOG.warn("{} ({}, failure {})", message, Text.safe(call.table()), failures);
      LOG.debug("It threw {}", Failures.stackTrace(failure));
    }
    Rule rule = settings.builtIns().get(BuiltIn.FEED_FAILED);
    if (rule != null && (call.table().equals(ANY_TABLE) || rule.tables().matches(call.table()))) {
      unreported++;
      if (alertRate.tryAcquire(call.nowMs())) {
        alerts.accept(alert(rule, call, message));
        unreported = 0;
      }
    }
  }

  private Event alert(Rule rule, Call call, String message) {
    Event event = call.event();
    String[] name = call.table().split("\\.", 2);
    String occasion = event == null ? "timer " + call.nowMs() : event.id();
    String alertId = Fingerprint.of(call.tableId(), name[1], rule.name(), feed).toString();
    Alert alert =
        new Alert(
            rule.name(),
            rule.severityOf(call.table()).label(),
            message,
            alertId,
            feed,
            false,
            event == null ? null : event.id(),
            event == null ? null : event.type().wireName(),
            null,
            null,
            unreported,
            false,
            null,
            rule.runbook(),
            null);
    return new EventScope(call.tableId(), name[0], name[1], null, null, call.nowMs(), occasion)
        .event(EventType.ALERT_RAISED, alert, alertId);
  }
}
