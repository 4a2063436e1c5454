package dev.bergwatch.connectors.lifecycle;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bergwatch.connectors.catalog.Listing;
import dev.bergwatch.connectors.catalog.TableName;
import dev.bergwatch.connectors.tail.Cursor;
import dev.bergwatch.model.digest.VersionRef;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Rounds whose evidence is incomplete. A catalog here is names and their UUIDs. */
class ReconcilerTest {
  private static final Duration PATIENCE = Duration.ofSeconds(10);

  private final TableRegistry registry = new TableRegistry("lake");
  private final Map<String, String> catalog = new HashMap<>(Map.of("db.a", "A"));
  private final Set<String> failing = new HashSet<>();
  private long nowMs;

  @Test
  void aRenameDuringAFaultIsStillARename() {
    round();
    move("db.a", "db.b");
    failing.addAll(Set.of("db.a", "db.b"));
    assertThat(round().admitted()).isEmpty();
    failing.clear();
    assertThat(round().admitted()).isEmpty();
    assertThat(notices()).containsExactly(new LifecycleChange.Renamed(name("db.b"), true, null));
  }

  @Test
  void aCopyOfABrokenTableIsAdmittedOnceThatIsSureToBeNoRename() {
    round();
    catalog.put("db.restored", "A");
    failing.add("db.a");
    Reconciler.Result first = round();
    assertThat(first.admitted()).isEmpty();
    assertThat(first.settled()).isFalse();
    round();
    assertThat(round().admitted()).extracting(Cursor::name).containsExactly(name("db.restored"));
  }

  @Test
  void everyUnwatchedNameIsSearchedBeforeADrop() {
    round();
    IntStream.range(0, 1_500).forEach(i -> catalog.put("other.t" + i, "uuid-" + i));
    move("db.a", "other.z");
    IntStream.range(0, 8).forEach(i -> round());
    assertThat(notices())
        .containsExactly(new LifecycleChange.Renamed(name("other.z"), false, null));
  }

  @Test
  void aBackupsNameThatIsUsedAgainIsSearched() {
    catalog.put("db.a_old", "older");
    round();
    move("db.a", "db.a_old");
    round();
    assertThat(notices())
        .containsExactly(new LifecycleChange.Renamed(name("db.a_old"), false, null));
  }

  @Test
  void aTableThatReturnsAfterAnotherHeldItsNameHasANewId() {
    List<String> ids = new ArrayList<>();
    for (String uuid : List.of("A", "B", "A", "B")) {
      catalog.put("db.a", uuid);
      for (int i = 0; i < 6; i++) {
        round().admitted().forEach(cursor -> ids.add(cursor.tableId()));
        registry
            .directives()
            .forEach(
                directive -> registry.acknowledge(directive.tableId(), directive.number(), "{}"));
      }
    }
    assertThat(ids).hasSize(4).doesNotHaveDuplicates();
  }

  /**
   * Each comes a full patience after the last. Readers notice at once that a name is not theirs.
   */
  private Reconciler.Result round() {
    Listing listing =
        new Listing(
            catalog.keySet().stream().map(ReconcilerTest::name).collect(Collectors.toSet()),
            List.of());
    Set<String> displaced =
        registry.tables().stream()
            .filter(table -> !table.uuid().equals(catalog.get(table.name().subject())))
            .map(TrackedTable::id)
            .collect(Collectors.toSet());
    WatchScope watched = new WatchScope("globs", table -> table.subject().matches("db\\.[a-z]+"));
    CatalogObservation evidence = new CatalogObservation(registry, watched, listing, displaced);
    for (Set<TableName> names = evidence.questions();
        !names.isEmpty();
        names = evidence.questions()) {
      evidence.add(
          names.stream()
              .collect(Collectors.toMap(table -> table, table -> sight(table.subject()))));
    }
    nowMs += PATIENCE.toMillis();
    return Reconciler.decide(evidence, nowMs, PATIENCE);
  }

  private LoadResult sight(String table) {
    if (failing.contains(table)) {
      return new LoadResult.Unreadable();
    }
    return catalog.containsKey(table)
        ? new LoadResult.Seen(catalog.get(table), new VersionRef("v1", 0), "{}")
        : new LoadResult.Missing();
  }

  private void move(String from, String to) {
    catalog.put(to, catalog.remove(from));
  }

  private List<LifecycleChange> notices() {
    return registry.directives().stream().map(Directive::notice).toList();
  }

  private static TableName name(String subject) {
    return TableName.parse("lake", subject);
  }
}
