package dev.bergwatch.console.web;

import com.google.common.collect.Iterables;
import dev.bergwatch.analysis.alerts.JobStatus;
import dev.bergwatch.console.query.AlertItem;
import dev.bergwatch.console.query.AlertQuery;
import dev.bergwatch.console.query.Change;
import dev.bergwatch.console.query.ChangeQuery;
import dev.bergwatch.console.query.LakeSummary;
import dev.bergwatch.console.query.Paging;
import dev.bergwatch.console.query.RequestItem;
import dev.bergwatch.console.query.RequestQuery;
import dev.bergwatch.console.query.TableItem;
import dev.bergwatch.console.query.TableQuery;
import dev.bergwatch.console.store.AlertState;
import dev.bergwatch.console.store.Kind;
import java.time.Duration;
import java.util.List;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/**
 * The first page: the worst few of each kind of trouble.
 *
 * @param stale the open alerts of freshness rules; null if there is no such rule
 * @param lastLoss the console's newest gap, if it is recent
 */
public record LakeView(
    JobStatus job,
    LakeSummary summary,
    List<AlertItem> alerts,
    List<TableItem> failing,
    @Nullable Stale stale,
    List<RequestItem> requests,
    List<Change> changes,
    @Nullable Change lastLoss) {
  private static final Duration LOSS_SHOWN = Duration.ofDays(7);
  private static final Paging FEW = Paging.first(6);
  private static final Paging NEWEST_CHANGES = Paging.first(12);

  /** Some of the stale tables' alerts, the number of those tables, and where all are. */
  public record Stale(List<AlertItem> alerts, long count, String link) {}

  static LakeView of(Handle handle, Site site) {
    AlertQuery open = AlertQuery.of(AlertState.OPEN);
    AlertQuery stale = open.ofRules(site.freshnessRules());
    return new LakeView(
        site.job(handle),
        LakeSummary.of(handle),
        open.page(handle, FEW).items(),
        new TableQuery(
                null, "", null, TableQuery.Show.FAILING, null, null, TableQuery.Sort.ALERTS, true)
            .page(handle, FEW)
            .items(),
        site.freshnessRules().isEmpty()
            ? null
            : new Stale(
                stale.page(handle, FEW).items(),
                stale.countTables(handle),
                Links.with("/alerts", "rule", String.join(",", site.freshnessRules()))),
        new RequestQuery(true, null).page(handle, FEW).items(),
        ChangeQuery.notable(null).page(handle, NEWEST_CHANGES).items(),
        Iterables.getFirst(
            new ChangeQuery(
                    null,
                    List.of(Kind.CONSOLE_GAP),
                    null,
                    null,
                    site.clock().instant().minus(LOSS_SHOWN),
                    null,
                    ChangeQuery.Detail.EXACT)
                .page(handle, Paging.first(1))
                .items(),
            null));
  }
}
