package dev.bergwatch.console.web;

import dev.bergwatch.analysis.alerts.JobStatus;
import dev.bergwatch.console.ingest.IngestStatus;
import dev.bergwatch.console.store.Database;
import dev.bergwatch.console.store.Latest;
import dev.bergwatch.model.event.Silence;
import io.javalin.http.Context;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.function.Supplier;
import org.jdbi.v3.core.Handle;

/**
 * What pages and the API draw on.
 *
 * @param freshnessRules the names of the rules whose alerts say that a table is stale
 * @param checkpointInterval for which a heartbeat may wait under exactly-once delivery
 */
public record Site(
    Database database,
    Supplier<IngestStatus> ingest,
    List<String> freshnessRules,
    Duration checkpointInterval,
    InstantSource clock) {

  Params params(Context request) {
    return new Params(request.path(), request.queryParamMap(), clock.instant());
  }

  <T> T answer(Context request, Answer<T> answer) {
    return database.read(handle -> answer.read(handle, request, params(request)));
  }

  JobStatus job(Handle handle) {
    return Latest.job(handle, clock.instant(), checkpointInterval);
  }

  List<Silence> silences(Handle handle) {
    // A job that is down cannot say that a silence has ended.
    return Latest.silences(handle).stream()
        .filter(each -> Instant.parse(each.endsAt()).isAfter(clock.instant()))
        .toList();
  }
}
