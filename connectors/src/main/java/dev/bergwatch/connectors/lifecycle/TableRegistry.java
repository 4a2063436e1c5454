package dev.bergwatch.connectors.lifecycle;

import static java.util.Objects.requireNonNull;

import dev.bergwatch.connectors.catalog.TableName;
import dev.bergwatch.connectors.tail.Predecessor;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The tables of one catalog, by a stable id, and what their readers have yet to say of them. A
 * {@link Reconciler} brings it up to date. For one thread.
 */
public final class TableRegistry {
  /**
   * Each holds a schema. A name that is taken after this many others were left has no predecessor.
   */
  private static final int MAX_VACANCIES = 256;

  private final String catalog;
  private final Map<String, TrackedTable> tables = new LinkedHashMap<>();

  /** Oldest first. */
  private final Map<TableName, NameTombstone> vacancies = new LinkedHashMap<>();

  private ListingHistory coverage = ListingHistory.NONE;

  // Not stored: after a restore, absence is confirmed afresh.
  private final Map<String, Absence> absences = new HashMap<>();
  private final Map<TableName, Long> waitingSinceMs = new HashMap<>();
  private Set<TableName> bystanders = Set.of();

  public TableRegistry(String catalog) {
    this.catalog = catalog;
  }

  TableRegistry(
      String catalog,
      List<TrackedTable> tables,
      List<NameTombstone> vacancies,
      ListingHistory coverage) {
    this(catalog);
    tables.forEach(this::put);
    vacancies.forEach(vacancy -> this.vacancies.put(vacancy.name(), vacancy));
    this.coverage = coverage;
  }

  /** Since when, and in how many rounds in a row, a table has not been under its name. */
  record Absence(long sinceMs, int rounds) {}

  public String catalog() {
    return catalog;
  }

  public int size() {
    return tables.size();
  }

  public boolean tracks(String tableId) {
    return tables.containsKey(tableId);
  }

  /** The decisions whose events are not known to be out. */
  public List<Directive> directives() {
    return tables.values().stream()
        .filter(table -> table.outstanding() != null)
        .map(
            table ->
                new Directive(table.id(), table.directives(), requireNonNull(table.outstanding())))
        .toList();
  }

  /** The tables that could not be read when they were admitted, or had no UUID. */
  public List<String> unidentified() {
    return tables.values().stream()
        .filter(table -> table.uuid() == null)
        .map(TrackedTable::id)
        .toList();
  }

  public void identify(String tableId, String uuid) {
    tables.computeIfPresent(
        tableId, (id, table) -> table.uuid() == null ? table.identified(uuid) : table);
  }

  /** From here on, no name counts as new until another listing has been made. */
  public void forgetListings() {
    coverage = ListingHistory.NONE;
    vacancies.clear();
  }

  /** Lets go of the tables that the configuration no longer covers. */
  public void release(Predicate<TableName> covered) {
    tables.replaceAll(
        (id, table) ->
            table.outstanding() == null && !covered.test(table.name())
                ? table.directed(new LifecycleChange.Released(), 0)
                : table);
  }

  /**
   * A directive's event is out, and a checkpoint holds that. Only now may another table take the
   * name, which keeps the events under one Kafka key in order.
   *
   * @param schemaJson the table's last reported schema
   * @return whether this was news
   */
  public boolean acknowledge(String tableId, int number, @Nullable String schemaJson) {
    TrackedTable table = tables.get(tableId);
    LifecycleChange notice = table == null ? null : table.outstanding();
    if (table == null || notice == null || table.directives() != number) {
      return false;
    }
    TableName left = notice instanceof LifecycleChange.Dropped ? table.name() : table.vacating();
    if (left != null && schemaJson != null) {
      vacancies.remove(left);
      vacancies.put(
          left,
          new NameTombstone(left, new Predecessor(table.uuid(), schemaJson), table.generation()));
    }
    if (notice.ends()) {
      tables.remove(tableId);
    } else {
      put(table.acknowledged());
    }
    return true;
  }

  Collection<TrackedTable> tables() {
    return Collections.unmodifiableCollection(tables.values());
  }

  void put(TrackedTable table) {
    tables.put(table.id(), table);
  }

  Collection<NameTombstone> vacancies() {
    return Collections.unmodifiableCollection(vacancies.values());
  }

  @Nullable NameTombstone takeVacancy(TableName name) {
    return vacancies.remove(name);
  }

  /** Those that a listed table is waiting for are kept whatever their number. */
  void trimVacancies(Predicate<TableName> awaited) {
    Iterator<TableName> oldest = vacancies.keySet().iterator();
    while (vacancies.size() > MAX_VACANCIES && oldest.hasNext()) {
      if (!awaited.test(oldest.next())) {
        oldest.remove();
      }
    }
  }

  ListingHistory coverage() {
    return coverage;
  }

  void cover(ListingHistory updated) {
    coverage = updated;
  }

  /** Counts one more round for the absent tables, and forgets the others. */
  Map<String, Absence> countAbsences(Set<String> absent, long nowMs) {
    absences.keySet().retainAll(absent);
    absent.forEach(
        id ->
            absences.merge(
                id,
                new Absence(nowMs, 1),
                (old, one) -> new Absence(old.sinceMs(), old.rounds() + 1)));
    return absences;
  }

  /** Of the names that are waiting now, those that have been for this long without a break. */
  Set<TableName> waitedOut(List<TableName> waiting, long nowMs, long patienceMs) {
    waitingSinceMs.keySet().retainAll(Set.copyOf(waiting));
    return waiting.stream()
        .filter(name -> nowMs - waitingSinceMs.computeIfAbsent(name, first -> nowMs) > patienceMs)
        .collect(Collectors.toSet());
  }

  boolean wasAbsent(String tableId) {
    return absences.containsKey(tableId);
  }

  /** Unwatched names that are known not to be a watched table's new name. */
  Set<TableName> bystanders() {
    return bystanders;
  }

  void bystanders(Set<TableName> names) {
    bystanders = names;
  }
}
