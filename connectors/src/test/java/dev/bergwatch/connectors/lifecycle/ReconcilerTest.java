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
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Listings whose evidence is incomplete. A catalog here is names and their UUIDs. */
class ReconcilerTest {
  private static final Duration PATIENCE = Duration.ofSeconds(10);
  private static final WatchScope WATCHED =
      new WatchScope("globs", table -> table.subject().matches("db\\.[a-z]+"));

  private final TableRegistry registry = new TableRegistry("lake");
  private final Listings listings = new Listings(registry, WATCHED);
  private final Map<String, String> catalog = new HashMap<>(Map.of("db.a", "A"));
  private final Set<String> failing = new HashSet<>();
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
        List.copyOf(registry.directives())
            .forEach(
                directive ->
                    registry.acknowledge(directive.tableId(), directive.number(), "{}", WATCHED));
      }
    }
    assertThat(ids).hasSize(4).doesNotHaveDuplicates();
  }

  /**
   * Each comes a full patience after the last. Readers notice at once that a name is not theirs.
   */
  private RegistryUpdate list() {
    Set<String> notFound =
        registry.tables().stream()
            .filter(table -> !table.uuid().equals(catalog.get(table.name().subject())))
            .map(TrackedTable::id)
            .collect(Collectors.toSet());
    nowMs += PATIENCE.toMillis();
    return listings.next(
        catalog.keySet().stream().map(ReconcilerTest::name).collect(Collectors.toSet()),
        table -> load(table.subject()),
        notFound,
        nowMs,
        PATIENCE);
  }

  private LoadResult load(String table) {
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
