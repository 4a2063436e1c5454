package dev.bergwatch.console.web;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Splitter;
import dev.bergwatch.analysis.alerts.Severity;
import dev.bergwatch.analysis.settings.Values;
import dev.bergwatch.console.query.AlertQuery;
import dev.bergwatch.console.query.BadQueryException;
import dev.bergwatch.console.query.ChangeQuery;
import dev.bergwatch.console.query.RequestQuery;
import dev.bergwatch.console.query.TableItem;
import dev.bergwatch.console.query.TableQuery;
import dev.bergwatch.console.query.TableQuery.Show;
import dev.bergwatch.console.query.TableQuery.Sort;
import dev.bergwatch.console.query.Tables;
import dev.bergwatch.console.store.AlertState;
import dev.bergwatch.model.event.EventType;
import io.javalin.http.NotFoundResponse;
import java.util.List;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** Reads the filters of lists, which a page and the API take alike. */
final class Filters {
  private static final int MAX_ITEMS = 50;

  private enum Order {
    ASC,
    DESC
  }

  private enum Queue {
    OPEN,
    CLOSED
  }

  private Filters() {}

  /** {@code property=owner=sales} is short for {@code property=owner&value=sales}. */
  static TableQuery tables(Params params) {
    List<String> pair =
        Splitter.on('=')
            .trimResults()
            .limit(params.has("value") ? 1 : 2)
            .splitToList(requireNonNullElse(params.text("property"), "owner"));
    Sort sort = params.choice("sort", Sort.NAME);
    return new TableQuery(
        params.text("q"),
        pair.get(0),
        pair.size() == 2 ? pair.get(1) : params.text("value"),
        params.choice("show", Show.LIVE),
        params.parsed("min-size", Values::bytes),
        params.time("quiet-since"),
        sort,
        params.choice("order", descendsAtFirst(sort) ? Order.DESC : Order.ASC) == Order.DESC);
  }

  static boolean descendsAtFirst(Sort sort) {
    return sort != Sort.NAME && sort != Sort.PROPERTY;
  }

  static ChangeQuery changes(Handle handle, Params params, ChangeQuery.Detail detail) {
    return new ChangeQuery(
        tableIds(handle, params),
        bounded(params, "type").stream().map(Filters::type).toList(),
        params.text("property"),
        params.text("actor"),
        params.time("since"),
        params.time("before"),
        detail);
  }

  static AlertQuery alerts(Handle handle, Params params) {
    return new AlertQuery(
        params.choice("state", AlertState.OPEN),
        tableIds(handle, params),
        bounded(params, "rule"),
        params.parsed("severity", text -> Values.choice(text, Severity.class)),
        null);
  }

  static RequestQuery requests(Handle handle, Params params) {
    return new RequestQuery(
        params.choice("state", Queue.OPEN) == Queue.OPEN, tableIds(handle, params));
  }

  /** The one of a name's tables that {@code id} picks, or else the first. */
  static TableItem table(List<TableItem> named, String name, Params params) {
    Long id = id(params);
    return named.stream()
        .filter(table -> id == null || table.id() == id)
        .findFirst()
        .orElseThrow(
            () ->
                new NotFoundResponse(
                    "The console knows no table "
                        + name
                        + ". Search the list of tables; a new one takes a few seconds to appear."));
  }

  static @Nullable List<Long> tableIds(Handle handle, Params params) {
    Long id = id(params);
    List<Long> named = Tables.idsOf(handle, params.text("table"));
    // A form keeps the id when another name is typed into it, or none.
    return id != null && named != null && named.contains(id) ? List.of(id) : named;
  }

  private static @Nullable Long id(Params params) {
    return params.parsed("id", text -> Values.whole(text, 1, Long.MAX_VALUE));
  }

  /** An unknown type is no mistake: the job may be of a later release. */
  private static String type(String typed) {
    return EventType.shortNameOf(typed);
  }

  private static List<String> bounded(Params params, String name) {
    List<String> items = params.list(name);
    if (items.size() > MAX_ITEMS) {
      throw new BadQueryException(name + ": more than " + MAX_ITEMS + " are given. Ask for fewer.");
    }
    return items;
  }
}
