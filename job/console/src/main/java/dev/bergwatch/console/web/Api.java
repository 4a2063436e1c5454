package dev.bergwatch.console.web;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.module.SimpleModule;
import dev.bergwatch.analysis.alerts.JobStatus;
import dev.bergwatch.analysis.html.Assets;
import dev.bergwatch.console.ingest.IngestStatus;
import dev.bergwatch.console.query.ChangeQuery;
import dev.bergwatch.console.query.GainSums;
import dev.bergwatch.console.query.LakeSummary;
import dev.bergwatch.console.query.TableDetail;
import dev.bergwatch.console.query.Tables;
import dev.bergwatch.model.event.EventJson;
import dev.bergwatch.model.event.Heartbeat;
import dev.bergwatch.model.event.Silence;
import io.javalin.config.RoutesConfig;
import io.javalin.http.ContentType;
import io.javalin.http.Context;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The same data as JSON. {@code openapi.json} describes it. */
record Api(Site site) {
  static final String PREFIX = "/api/v1";
  private static final int USUAL_LIMIT = 100;

  private static final ObjectMapper JSON =
      EventJson.mapper()
          .copy()
          .registerModule(new SimpleModule().addSerializer(Instant.class, new AsInEvents()));

  private record Status(Job job, IngestStatus console, LakeSummary lake, List<Silence> silences) {}

  private record Job(
      JobStatus.State state,
      @Nullable Instant lastHeartbeat,
      int readers,
      long readersAlive,
      int tablesWatched,
      int tablesBehind,
      List<Heartbeat.Trouble> failingCatalogs) {
    static Job of(JobStatus job) {
      return new Job(
          job.state(),
          job.lastHeartbeat().orElse(null),
          job.readers(),
          job.readersAlive(),
          job.sum(Heartbeat::tablesWatched),
          job.sum(Heartbeat::tablesBehind),
          job.all(Heartbeat::failingCatalogs));
    }
  }

  private record Failure(String error, String message) {}

  void addTo(RoutesConfig routes) {
    String description = Assets.read(Api.class, "openapi.json");
    routes.get(
        PREFIX + "/openapi.json",
        request -> request.contentType(ContentType.JSON).result(description));
    get(
        routes,
        "/status",
        (handle, request, params) ->
            new Status(
                Job.of(site.job(handle)),
                site.ingest().get(),
                LakeSummary.of(handle),
                site.silences(handle)));
    get(
        routes,
        "/tables",
        (handle, request, params) ->
            Filters.tables(params).page(handle, params.paging(USUAL_LIMIT)));
    get(
        routes,
        "/tables/<table>",
        (handle, request, params) -> {
          String name = request.pathParam("table");
          return TableDetail.of(handle, Filters.table(Tables.named(handle, name), name, params));
        });
    get(
        routes,
        "/changes",
        (handle, request, params) ->
            Filters.changes(handle, params, ChangeQuery.Detail.EXACT)
                .page(handle, params.paging(USUAL_LIMIT)));
    get(
        routes,
        "/alerts",
        (handle, request, params) ->
            Filters.alerts(handle, params).page(handle, params.paging(USUAL_LIMIT)));
    get(
        routes,
        "/maintenance",
        (handle, request, params) ->
            Filters.requests(handle, params).page(handle, params.paging(USUAL_LIMIT)));
    get(
        routes,
        "/maintenance/gains",
        (handle, request, params) -> GainSums.of(handle, Filters.tableIds(handle, params)));
  }

  static void fail(Context request, String message) {
    send(request, new Failure(request.status().name().toLowerCase(Locale.ROOT), message));
  }

  private void get(RoutesConfig routes, String path, Answer<Object> answer) {
    routes.get(PREFIX + path, request -> send(request, site.answer(request, answer)));
  }

  private static void send(Context request, Object value) {
    try {
      request.contentType(ContentType.JSON).result(JSON.writeValueAsBytes(value));
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static final class AsInEvents extends JsonSerializer<Instant> {
    @Override
    public void serialize(Instant time, JsonGenerator out, SerializerProvider provider)
        throws IOException {
      out.writeString(EventJson.time(time.toEpochMilli()));
    }
  }
}
