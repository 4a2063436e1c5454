package dev.bergwatch.connectors.lifecycle;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bergwatch.connectors.catalog.TableName;
import dev.bergwatch.connectors.tail.Cursor;
import dev.bergwatch.model.digest.VersionRef;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Listings whose evidence is incomplete. A catalog here is names and their UUIDs. */
class ReconcilerTest {
  private static final Duration PATIENCE = Duration.ofSeconds(10);
  private static final WatchScope WATCHED =
      new WatchScope("globs", table -> table.subject().matches("db\\.[a-z0-9]+"));

  private final TableRegistry registry = new TableRegistry("lake");
  private final Listings listings = new Listings(registry, WATCHED);
  private final Map<String, String> catalog = new HashMap<>(Map.of("db.a", "A"));
  private final Set<String> failing = new HashSet<>();

  /** Listed, and no Iceberg tables. */
  private final Set<String> foreign = new HashSet<>();

  private final List<String> loaded = new ArrayList<>();
  private final Set<String> unlisted = new HashSet<>();
  private long nowMs;

  @Test
  void aRenameDuringAFaultIsStillARename() {
    list();
    move("db.a", "db.b");
    failing.addAll(Set.of("db.a", "db.b"));
    assertThat(list().admitted()).isEmpty();
    failing.clear();
    assertThat(list().admitted()).isEmpty();
    assertThat(changes()).containsExactly(new LifecycleChange.Renamed(name("db.b"), true, null));
  }

  @Test
  void aCopyOfABrokenTableIsAdmittedOnceThatIsSureToBeNoRename() {
    list();
    catalog.put("db.restored", "A");
    failing.add("db.a");
    RegistryUpdate first = list();
    assertThat(first.admitted()).isEmpty();
    assertThat(first.settled()).isFalse();
    list();
    assertThat(list().admitted()).extracting(Cursor::name).containsExactly(name("db.restored"));
  }

  @Test
  void everyUnwatchedNameIsSearchedBeforeADrop() {
    list();
    IntStream.range(0, 1_500).forEach(i -> catalog.put("other.t" + i, "uuid-" + i));
    move("db.a", "other.z");
    IntStream.range(0, 8).forEach(i -> list());
    assertThat(changes())
        .containsExactly(new LifecycleChange.Renamed(name("other.z"), false, null));
  }

  @Test
  void namesThatAreNoTablesHoldUpNeitherDiscoveryNorANewTable() {
    IntStream.range(0, 999).forEach(i -> foreign.add("db.hive" + i));
    IntStream.range(0, 4).forEach(i -> assertThat(list().settled()).isFalse());
    assertThat(list().settled()).isTrue();
    assertThat(registry.size()).isEqualTo(1);

    loaded.clear();
    catalog.put("db.fresh", "F");
    assertThat(list().admitted()).extracting(Cursor::name).containsExactly(name("db.fresh"));
    assertThat(loaded).hasSize(51);
  }

  @Test
  void aNameThatBecomesATableIsFoundInItsTurn() {
    IntStream.range(0, 500).forEach(i -> foreign.add("db.hive" + i));
    IntStream.range(0, 3).forEach(i -> list());
    catalog.put("db.hive7", "migrated");
    IntStream.range(0, 10).forEach(i -> list());
    assertThat(registry.size()).isEqualTo(2);
  }

  @Test
  void aMoveOntoAnotherKindOfTablesNameIsARename() {
    IntStream.range(0, 3_000).forEach(i -> foreign.add("db.hive" + i));
    IntStream.range(0, 16).forEach(i -> list());
    String last = loaded.get(loaded.size() - 1);
    move("db.a", last);
    IntStream.range(0, 20).forEach(i -> list());
    assertThat(changes()).containsExactly(new LifecycleChange.Renamed(name(last), true, null));
  }

  @Test
  void aDropAmongManyDeniedNamesIsReportedAndThenTheyAre() {
    list();
    catalog.remove("db.a");
    IntStream.range(0, 700).forEach(i -> failing.add("db.hr" + i));
    foreign.addAll(failing);
    IntStream.range(0, 14).forEach(i -> list());
    assertThat(changes()).containsExactly(new LifecycleChange.Dropped(null));
    assertThat(registry.size()).isEqualTo(701);
  }

  @Test
  void anErrorDoesNotMakeATableOfANameThatIsNone() {
    foreign.add("db.hive");
    list();
    failing.add("db.hive");
    IntStream.range(0, 3).forEach(i -> assertThat(list().admitted()).isEmpty());
  }

  @Test
  void anExcludedNameThatFailedToLoadIsSearchedAgain() {
    list();
    move("db.a", "other.z");
    failing.add("other.z");
    IntStream.range(0, 4).forEach(i -> list());
    failing.clear();
    list();
    assertThat(changes())
        .containsExactly(new LifecycleChange.Renamed(name("other.z"), false, null));
  }

  @Test
  void aTableThatIsNeitherListedNorReadableHoldsUpNothingForLong() {
    list();
    unlisted.add("db.a");
    failing.addAll(Set.of("db.a", "db.denied"));
    foreign.add("db.denied");
    IntStream.range(0, 13).forEach(i -> list());
    assertThat(registry.size()).isEqualTo(2);
    assertThat(changes()).isEmpty();

    loaded.clear();
    list();
    assertThat(loaded).isEmpty();
  }

  @Test
  void aBackupsNameThatIsUsedAgainIsSearched() {
    catalog.put("db.a_old", "older");
    list();
    move("db.a", "db.a_old");
    list();
    assertThat(changes())
        .containsExactly(new LifecycleChange.Renamed(name("db.a_old"), false, null));
  }

  @Test
  void aTableThatReturnsAfterAnotherHeldItsNameHasANewId() {
    List<String> ids = new ArrayList<>();
    for (String uuid : List.of("A", "B", "A", "B")) {
      catalog.put("db.a", uuid);
      for (int i = 0; i < 6; i++) {
        list().admitted().forEach(cursor -> ids.add(cursor.tableId()));
        acknowledge();
      }
    }
    assertThat(ids).hasSize(4).doesNotHaveDuplicates();
  }

  @Test
  void aTableThatExchangedNamesThroughAThirdIsDroppedAsReplaced() {
    catalog.put("db.next", "B");
    list();
    moveInPlainSight("db.a", "db.aside");
    moveInPlainSight("db.next", "db.a");
    moveInPlainSight("db.aside", "db.next");
    catalog.remove("db.next");
    IntStream.range(0, 3).forEach(i -> list());
    assertThat(changes()).containsExactly(new LifecycleChange.Dropped("B"));
  }

  private void moveInPlainSight(String from, String to) {
    move(from, to);
    list();
    assertThat(changes()).singleElement().isInstanceOf(LifecycleChange.Renamed.class);
    acknowledge();
  }

  private void acknowledge() {
    List.copyOf(registry.directives())
        .forEach(
            directive ->
                registry.acknowledge(directive.tableId(), directive.number(), "{}", WATCHED));
  }

  /**
   * Each comes a full patience after the last. Readers notice at once that a name is not theirs.
   */
  private RegistryUpdate list() {
    Set<String> notFound =
        registry.tables().stream()
            .filter(table -> !Objects.equals(table.uuid(), catalog.get(table.name().subject())))
            .map(TrackedTable::id)
            .collect(Collectors.toSet());
    nowMs += PATIENCE.toMillis();
    return listings.next(
        Stream.concat(catalog.keySet().stream(), foreign.stream())
            .filter(table -> !unlisted.contains(table))
            .map(ReconcilerTest::name)
            .collect(Collectors.toSet()),
        table -> load(table.subject()),
        notFound,
        nowMs,
        PATIENCE);
  }

  private LoadResult load(String table) {
    loaded.add(table);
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

  private List<LifecycleChange> changes() {
    return registry.directives().stream().map(Directive::change).toList();
  }

  private static TableName name(String subject) {
    return TableName.parse("lake", subject);
  }
}
