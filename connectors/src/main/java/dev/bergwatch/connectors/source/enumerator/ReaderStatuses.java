package dev.bergwatch.connectors.source.enumerator;

import dev.bergwatch.connectors.lifecycle.ReaderFindings;
import dev.bergwatch.connectors.source.split.ReaderStatus;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The last status of each reader, and what they add up to. */
final class ReaderStatuses {
  private final Map<Integer, Received> byReader = new HashMap<>();

  private record Received(ReaderStatus status, long atMs) {}

  void put(int reader, ReaderStatus status, long nowMs) {
    byReader.put(reader, new Received(status, nowMs));
  }

  void remove(int reader) {
    byReader.remove(reader);
  }

  Stream<ReaderStatus> stream() {
    return byReader.values().stream().map(Received::status);
  }

  Set<String> notFound() {
    return stream().flatMap(status -> status.notFound().stream()).collect(Collectors.toSet());
  }

  int tablesFailing() {
    return stream().mapToInt(ReaderStatus::failing).sum();
  }

  boolean anyShortOfBudget(String catalog) {
    return stream().anyMatch(status -> status.shortOfBudget().contains(catalog));
  }

  boolean allCaughtUp(int readers, int tables) {
    return byReader.size() == readers
        && stream().allMatch(ReaderStatus::caughtUp)
        && stream().mapToInt(ReaderStatus::tables).sum() == tables;
  }

  ReaderFindings findings(String catalog, int readers) {
    Set<String> neverFound =
        stream().flatMap(status -> status.neverFound().stream()).collect(Collectors.toSet());
    Map<String, Long> oldestChecksMs = new HashMap<>();
    long othersCheckedMs = byReader.size() == readers ? Long.MAX_VALUE : Long.MIN_VALUE;
    for (Received received : byReader.values()) {
      ReaderStatus.CheckAges ages = received.status().checks().get(catalog);
      if (ages == null) {
        return new ReaderFindings(notFound(), neverFound, Map.of(), Long.MIN_VALUE);
      }
      ages.oldestMs().forEach((id, ageMs) -> oldestChecksMs.put(id, received.atMs() - ageMs));
      if (ages.othersMs() != null) {
        othersCheckedMs = Math.min(othersCheckedMs, received.atMs() - ages.othersMs());
      }
    }
    return new ReaderFindings(notFound(), neverFound, oldestChecksMs, othersCheckedMs);
  }
}
