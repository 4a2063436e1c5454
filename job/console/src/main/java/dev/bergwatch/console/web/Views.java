package dev.bergwatch.console.web;

import dev.bergwatch.analysis.settings.Values;
import dev.bergwatch.console.query.AlertItem;
import dev.bergwatch.console.query.Change;
import dev.bergwatch.console.query.GainSums;
import dev.bergwatch.console.query.Page;
import dev.bergwatch.console.query.RequestItem;
import dev.bergwatch.console.query.TableItem;
import dev.bergwatch.console.query.TableQuery;
import dev.bergwatch.console.store.AlertState;
import dev.bergwatch.model.event.Silence;
import java.util.List;

/** What the templates of lists are given. */
public final class Views {
  private Views() {}

  /** For {@code tables.jte}. */
  public record TableList(TableQuery query, Page<TableItem> page, long count) {
    /**
     * Where a column's heading leads: to its order, or to the reverse if that is the present one.
     */
    public String sortLink(Params params, TableQuery.Sort sort) {
      boolean descending =
          sort == query.sort() ? !query.descending() : Filters.descendsAtFirst(sort);
      return params.with("sort", Values.name(sort), "order", descending ? "desc" : "asc");
    }
  }

  /**
   * For {@code changes.jte}.
   *
   * @param types those of which there are events
   */
  public record ChangeList(Page<Change> page, List<String> types, boolean unknownTable) {}

  /** For {@code alerts.jte}. */
  public record AlertList(
      AlertState state, Page<AlertItem> page, long open, long silenced, List<Silence> silences) {}

  /** For {@code maintenance.jte}. */
  public record RequestList(boolean open, Page<RequestItem> page, long count, GainSums gains) {}

  /** For {@code error.jte}. */
  public record Failure(String title, String message) {}
}
