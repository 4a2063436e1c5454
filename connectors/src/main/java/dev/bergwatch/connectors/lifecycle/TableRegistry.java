package dev.bergwatch.connectors.lifecycle;

import static java.util.Objects.requireNonNull;

import dev.bergwatch.connectors.catalog.TableName;
import dev.bergwatch.connectors.tail.Predecessor;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The tables of one catalog, by a stable id, and what their readers have yet to say of them. One
 * thread changes it, and must not while a {@link Reconciler} reads it on another.
 */
public final class TableRegistry {
  private final String catalog;
  private final Map<String, TrackedTable> tables = new LinkedHashMap<>();

  /** Oldest first. */
  private final Map<TableName, NameTombstone> tombstones = new LinkedHashMap<>();

  private ListingHistory history;

  // Indexes of the tables, so that no message to a reader has to visit them all.
  private final Map<String, Directive> directives = new LinkedHashMap<>();
  private final Set<String> unidentified = new HashSet<>();

  /** A table, under its present name. */
  public record Entry(String id, TableName name, @Nullable String uuid) {}

  public TableRegistry(String catalog) {
    this(catalog, List.of(), List.of(), ListingHistory.NONE);
  }

  TableRegistry(
      String catalog,
      List<TrackedTable> tables,
      List<NameTombstone> tombstones,
      ListingHistory history) {
    this.catalog = catalog;
    this.history = history;
    tables.forEach(this::put);
    tombstones.forEach(tombstone -> this.tombstones.put(tombstone.name(), tombstone));
  }

  public String catalog() {
    return catalog;
  }

  public int size() {
    return tables.size();
  }

  public boolean tracks(String tableId) {
    return tables.containsKey(tableId);
  }

  /** Its present name, or the new one while a rename is still to go out. */
  public Optional<TableName> nameOf(String tableId) {
    return Optional.ofNullable(tables.get(tableId)).map(TrackedTable::name);
  }

  /** Visits every table. Leaves out those whose end has been decided. */
  public Stream<Entry> entries() {
    return tables.values().stream()
        .filter(table -> table.outstanding() == null || !table.outstanding().ends())
        .map(table -> new Entry(table.id(), table.name(), table.uuid()));
  }

  /** The decisions whose events are not known to be out, oldest first. */
  public Collection<Directive> directives() {
    return Collections.unmodifiableCollection(directives.values());
  }

  /** The tables that could not be read when they were admitted, or had no UUID. */
  public Set<String> unidentified() {
    return Collections.unmodifiableSet(unidentified);
  }

  /** Returns whether anything changed. */
  public boolean apply(RegistryUpdate update) {
    update.tables().forEach(this::put);
    update.spentTombstones().forEach(tombstones::remove);
    boolean sameHistory = history.equals(update.history());
    history = update.history();
    return !sameHistory || !update.tables().isEmpty() || !update.spentTombstones().isEmpty();
  }

  /** Returns whether this was news. */
  public boolean identify(String tableId, String uuid) {
    boolean news = unidentified.contains(tableId);
    if (news) {
      put(requireNonNull(tables.get(tableId)).identified(uuid));
    }
    return news;
  }

  /** From here on, no name counts as new until another listing has been made. */
  public void forgetListings() {
    history = ListingHistory.NONE;
    tombstones.clear();
  }

  /** At the start of a run: lets go of the tables that the configuration no longer covers. */
  public void releaseOutside(WatchScope scope) {
    List.copyOf(tables.values()).forEach(table -> put(table.releasedIfOutside(scope)));
  }

  /**
   * A directive's event is out, and a checkpoint holds that. Only now may another table take the
   * name, which keeps the events under one Kafka key in order.
   *
   * @param schemaJson the table's last reported schema
   * @return whether this was news
   */
  public boolean acknowledge(
      String tableId, int number, @Nullable String schemaJson, WatchScope scope) {
    TrackedTable table = tables.get(tableId);
    LifecycleChange change = table == null ? null : table.outstanding();
    if (table == null || change == null || table.directives() != number) {
      return false;
    }
    TableName left = change instanceof LifecycleChange.Dropped ? table.name() : table.vacating();
    if (left != null && schemaJson != null) {
      tombstones.remove(left);
      tombstones.put(
          left,
          new NameTombstone(left, new Predecessor(table.uuid(), schemaJson), table.generation()));
    }
    if (change.ends()) {
      tables.remove(tableId);
      directives.remove(tableId);
      unidentified.remove(tableId);
    } else {
      // It was renamed under the globs of an earlier run, perhaps.
      put(table.acknowledged().releasedIfOutside(scope));
    }
    return true;
  }

  Collection<TrackedTable> tables() {
    return Collections.unmodifiableCollection(tables.values());
  }

  Map<TableName, NameTombstone> tombstones() {
    return Collections.unmodifiableMap(tombstones);
  }

  ListingHistory history() {
    return history;
  }

  private void put(TrackedTable table) {
    LifecycleChange change = table.outstanding();
    tables.put(table.id(), table);
    directives.compute(
        table.id(),
        (id, old) -> change == null ? null : new Directive(id, table.directives(), change));
    if (table.uuid() == null) {
      unidentified.add(table.id());
    } else {
      unidentified.remove(table.id());
    }
  }
}
