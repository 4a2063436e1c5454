package dev.bergwatch.console.web;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.bergwatch.analysis.html.Assets;
import dev.bergwatch.analysis.settings.Values;
import dev.bergwatch.console.query.AlertItem;
import dev.bergwatch.console.query.AlertQuery;
import dev.bergwatch.console.query.Change;
import dev.bergwatch.console.query.ChangeQuery;
import dev.bergwatch.console.query.GainSums;
import dev.bergwatch.console.query.Page;
import dev.bergwatch.console.query.RequestQuery;
import dev.bergwatch.console.query.TableItem;
import dev.bergwatch.console.query.TableQuery;
import dev.bergwatch.console.store.AlertState;
import dev.bergwatch.console.store.Kind;
import dev.bergwatch.console.store.VersionKey;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.NotFoundResponse;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;

/** The pages for people. */
record Pages(Site site) {
  private static final int USUAL_LIMIT = 50;

  void addTo(RoutesConfig routes) {
    page(routes, "/", "lake", (handle, request, params) -> LakeView.of(handle, site));
    page(routes, "/tables", "tables", (handle, request, params) -> tables(handle, params));
    page(
        routes,
        "/tables/<table>",
        "table",
        (handle, request, params) -> TableView.of(handle, request.pathParam("table"), params));
    page(routes, "/changes", "changes", (handle, request, params) -> changes(handle, params));
    page(
        routes,
        "/changes/{id}",
        "change",
        (handle, request, params) -> change(handle, request.pathParam("id"), params));
    page(routes, "/alerts", "alerts", (handle, request, params) -> alerts(handle, params));
    page(
        routes,
        "/alerts/{id}",
        "alert",
        (handle, request, params) -> alert(handle, request.pathParam("id"), params));
    page(
        routes,
        "/maintenance",
        "maintenance",
        (handle, request, params) -> requests(handle, params));
    asset(
        routes,
        "/console.css",
        "text/css",
        Assets.style() + Assets.read(Pages.class, "console.css"));
    asset(
        routes,
        "/console.js",
        "text/javascript",
        Assets.script() + Assets.read(Pages.class, "console.js"));
  }

  /** It has none of the console's notices, since it also goes to those who may not see them. */
  void fail(Context request, String message) {
    Frame frame =
        new Frame(
            new Params(request.path(), Map.of(), site.clock().instant()),
            site.clock().instant(),
            List.of());
    Templates.send(
        request, "error", frame, new Views.Failure(request.status().getMessage(), message));
  }

  /** What the page of changes lists, and so what its exports hold. */
  static ChangeQuery changesShown(Handle handle, Params params) {
    boolean all = Boolean.TRUE.equals(params.parsed("routine", Values::flag)) || params.has("type");
    return Filters.changes(
        handle, params, all ? ChangeQuery.Detail.WITH_GAPS : ChangeQuery.Detail.NOTABLE);
  }

  private void page(RoutesConfig routes, String path, String template, Answer<Object> view) {
    routes.get(
        path,
        request ->
            Templates.send(
                request,
                template,
                Frame.of(site.params(request), site.clock().instant(), site.ingest().get()),
                site.answer(request, view)));
  }

  private static void asset(RoutesConfig routes, String path, String type, String text) {
    routes.get(path, request -> request.contentType(type + "; charset=utf-8").result(text));
  }

  private static Views.TableList tables(Handle handle, Params params) {
    TableQuery query = Filters.tables(params);
    Page<TableItem> page = query.page(handle, params.paging(USUAL_LIMIT));
    boolean whole = page.nextCursor() == null && !params.has("cursor");
    return new Views.TableList(query, page, whole ? page.items().size() : query.count(handle));
  }

  private static Views.ChangeList changes(Handle handle, Params params) {
    ChangeQuery query = changesShown(handle, params);
    return new Views.ChangeList(
        query.page(handle, params.paging(USUAL_LIMIT)),
        Stream.concat(Kind.all(handle).stream().map(Kind::type), query.types().stream())
            .distinct()
            .sorted()
            .toList(),
        List.of().equals(query.tableIds()));
  }

  private static Change change(Handle handle, String id, Params params) {
    Long version = params.parsed("version", text -> Long.parseUnsignedLong(text, 16));
    return Change.withId(handle, id, requireNonNullElse(version, VersionKey.NONE))
        .orElseThrow(
            () ->
                new NotFoundResponse(
                    "The console has no event with this id. It may be older than console.retention."));
  }

  private Views.AlertList alerts(Handle handle, Params params) {
    AlertQuery query = Filters.alerts(handle, params);
    return new Views.AlertList(
        requireNonNull(query.state()),
        query.page(handle, params.paging(USUAL_LIMIT)),
        query.in(AlertState.OPEN).count(handle),
        query.in(AlertState.SILENCED).count(handle),
        site.silences(handle));
  }

  private static Page<AlertItem> alert(Handle handle, String id, Params params) {
    Page<AlertItem> raisings =
        AlertQuery.of(null).withId(id).page(handle, params.paging(USUAL_LIMIT));
    if (raisings.items().isEmpty()) {
      throw new NotFoundResponse(
          "The console has no alert with this id. If it was just raised, reload in a few seconds; an old one may be past console.retention.");
    }
    return raisings;
  }

  private static Views.RequestList requests(Handle handle, Params params) {
    RequestQuery query = Filters.requests(handle, params);
    return new Views.RequestList(
        query.open(),
        query.page(handle, params.paging(USUAL_LIMIT)),
        new RequestQuery(true, query.tableIds()).count(handle),
        GainSums.of(handle, query.tableIds()));
  }
}
