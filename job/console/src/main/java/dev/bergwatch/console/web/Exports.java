package dev.bergwatch.console.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Iterables;
import dev.bergwatch.console.query.Change;
import dev.bergwatch.console.query.ChangeQuery;
import dev.bergwatch.console.query.Page;
import dev.bergwatch.console.query.Paging;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.TooManyRequestsResponse;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVPrinter;
import org.jspecify.annotations.Nullable;

/** The audit trail as a file. It is streamed, so it can be of any length. */
final class Exports {
  private static final int AT_ONCE = 2;
  private static final int PAGE = 1000;

  private static final CSVFormat CSV =
      CSVFormat.RFC4180
          .builder()
          .setHeader(
              "time",
              "table",
              "type",
              "description",
              "property",
              "old",
              "new",
              "actor",
              "writer",
              "metadata_file",
              "id")
          .get();

  /** What a spreadsheet would take for a formula. */
  private static final Pattern FORMULA = Pattern.compile("\\s*[=+\\-@]|[\\t\\r]");

  private final Site site;
  private final Semaphore running = new Semaphore(AT_ONCE);

  private interface Format {
    void write(Iterable<Change> changes, BufferedWriter out) throws IOException;
  }

  Exports(Site site) {
    this.site = site;
  }

  void addTo(RoutesConfig routes) {
    routes.get("/changes.csv", request -> export(request, "text/csv", Exports::csv));
    routes.get(
        "/changes.ndjson", request -> export(request, "application/x-ndjson", Exports::ndjson));
  }

  private void export(Context request, String type, Format format) throws IOException {
    ChangeQuery query =
        site.answer(request, (handle, same, params) -> Pages.changesShown(handle, params));
    if (!running.tryAcquire()) {
      throw new TooManyRequestsResponse(
          AT_ONCE + " exports are running. Try again when one has ended.");
    }
    try {
      Page<Change> first = page(query, null);
      request
          .contentType(type + "; charset=utf-8")
          .header("Content-Disposition", "attachment; filename=" + request.path().substring(1));
      BufferedWriter out =
          new BufferedWriter(new OutputStreamWriter(request.res().getOutputStream(), UTF_8));
      // A transaction for each page, so that a slow download holds up neither the pool nor the log.
      Iterable<List<Change>> pages =
          () ->
              Stream.iterate(
                      Optional.of(first),
                      Optional::isPresent,
                      page -> page.map(Page::nextCursor).map(cursor -> page(query, cursor)))
                  .map(page -> page.orElseThrow().items())
                  .iterator();
      format.write(Iterables.concat(pages), out);
      out.flush();
    } finally {
      running.release();
    }
  }

  private Page<Change> page(ChangeQuery query, @Nullable String cursor) {
    return site.database().read(handle -> query.page(handle, new Paging(cursor, PAGE)));
  }

  private static void ndjson(Iterable<Change> changes, BufferedWriter out) throws IOException {
    for (Change change : changes) {
      out.append(change.event().toString()).append('\n');
    }
  }

  private static void csv(Iterable<Change> changes, BufferedWriter out) throws IOException {
    CSVPrinter rows = CSV.print(out);
    for (Change change : changes) {
      JsonNode data = change.data();
      rows.printRecord(
          Stream.of(
                  change.event().path("time").asText(),
                  change.table() == null ? null : change.tableThen(),
                  change.type(),
                  change.words().description(),
                  data.path("key").textValue(),
                  value(data.path("old")),
                  value(data.path("new")),
                  change.actor(),
                  change.writer(),
                  data.path("metadata_file").textValue(),
                  change.id())
              .map(Exports::asText)
              .toList());
    }
  }

  private static String value(JsonNode value) {
    return value.isContainerNode() ? value.toString() : value.asText("");
  }

  private static String asText(@Nullable String cell) {
    return cell == null ? "" : FORMULA.matcher(cell).lookingAt() ? "'" + cell : cell;
  }
}
