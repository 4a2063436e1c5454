package dev.bergwatch.analysis.dependencies;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Which tables and views read which. Names are matched whatever their case, as engines do. */
public final class DependencyGraph {
  private final Map<String, Reader> byId = new HashMap<>();
  private final SetMultimap<String, String> idsByName = HashMultimap.create();
  private final SetMultimap<String, String> idsByInput = HashMultimap.create();

  /**
   * A name that a walk has come to.
   *
   * @param depth 1 for a direct neighbour
   * @param via the name from which it was reached
   */
  public record Related(String name, int depth, String via) {}

  /** In place of what had its id. */
  public void put(Reader reader) {
    remove(reader.id());
    byId.put(reader.id(), reader);
    idsByName.put(fold(reader.name()), reader.id());
    reader.inputs().forEach(input -> idsByInput.put(fold(input), reader.id()));
  }

  void remove(String id) {
    Reader gone = byId.remove(id);
    if (gone != null) {
      idsByName.remove(fold(gone.name()), id);
      gone.inputs().forEach(input -> idsByInput.remove(fold(input), id));
    }
  }

  Optional<Reader> get(String id) {
    return Optional.ofNullable(byId.get(id));
  }

  public Collection<Reader> readers() {
    return byId.values();
  }

  /** Those that read a name directly, in order of their own. */
  Stream<Reader> readersOf(String name) {
    return withIds(idsByInput.get(fold(name)));
  }

  /** What a name reads, nearest first. */
  public List<Related> upstream(String name) {
    return walk(
        List.of(name),
        each -> withIds(idsByName.get(fold(each))).flatMap(reader -> reader.inputs().stream()));
  }

  /** What reads a name, nearest first. */
  public List<Related> downstream(String name) {
    return downstream(List.of(name));
  }

  /** The same for a table that goes by several: its name and its location. */
  List<Related> downstream(List<String> names) {
    return walk(
        names,
        each ->
            Stream.concat(Stream.of(each), locationsOf(each))
                .flatMap(this::readersOf)
                .map(Reader::name));
  }

  /**
   * The views that read these, directly or through other views. A table in between has its own
   * data.
   */
  List<Related> viewsOver(List<String> names) {
    return walk(names, each -> readersOf(each).filter(Reader::view).map(Reader::name));
  }

  static String fold(String name) {
    return name.toLowerCase(Locale.ROOT);
  }

  private Stream<String> locationsOf(String name) {
    return withIds(idsByName.get(fold(name))).flatMap(table -> Stream.ofNullable(table.location()));
  }

  private Stream<Reader> withIds(Set<String> ids) {
    return ids.stream()
        .map(id -> requireNonNull(byId.get(id)))
        .sorted(Comparator.comparing(Reader::name));
  }

  /** Each name once, so a cycle ends. */
  private static List<Related> walk(List<String> from, Function<String, Stream<String>> next) {
    Set<String> seen =
        from.stream().map(DependencyGraph::fold).collect(Collectors.toCollection(HashSet::new));
    List<Related> found =
        from.stream()
            .map(name -> new Related(name, 0, name))
            .collect(Collectors.toCollection(ArrayList::new));
    for (int i = 0; i < found.size(); i++) {
      Related near = found.get(i);
      next.apply(near.name())
          .filter(name -> seen.add(fold(name)))
          .forEach(name -> found.add(new Related(name, near.depth() + 1, near.name())));
    }
    return found.subList(from.size(), found.size());
  }
}
