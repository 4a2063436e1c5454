package dev.bergwatch.connectors.catalog;

import static dev.bergwatch.connectors.catalog.MetadataNames.catalogNumber;
import static dev.bergwatch.connectors.catalog.MetadataNames.hadoopNumber;

import dev.bergwatch.connectors.catalog.Lineage.Tip;
import dev.bergwatch.connectors.storage.SetupException;
import dev.bergwatch.connectors.storage.Storage;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.LongPredicate;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Picks the newest version among a folder's metadata files, or says why only a catalog can. Names
 * and the hint propose one. Where another file could be newer, the files' logs decide.
 */
final class HeadFinder {
  private static final int MAX_NAMED = 6;
  private static final int MAX_SIBLINGS_READ = 20;

  private final Storage storage;
  private final String folder;
  private final List<String> files;
  private final NavigableMap<Long, List<String>> hadoop;
  private final NavigableMap<Long, List<String>> catalog;

  /** The folder ends in a slash. */
  HeadFinder(Storage storage, String folder, List<String> fileNames) {
    this.storage = storage;
    this.folder = folder;
    this.files =
        fileNames.stream()
            .filter(MetadataNames::isMetadata)
            .sorted(Comparator.reverseOrder())
            .toList();
    this.hadoop = byNumber(MetadataNames::hadoopNumber);
    this.catalog = byNumber(MetadataNames::catalogNumber);
  }

  String find() {
    if (files.isEmpty()) {
      throw new SetupException(
          "There is no Iceberg metadata in " + folder,
          "Give a table's folder or one of its *.metadata.json files");
    }
    List<String> hinted = files.stream().filter(VersionHint.read(storage, folder)::names).toList();
    return hinted.isEmpty() ? withoutHint() : withHint(only(hinted));
  }

  private String withHint(String named) {
    // A vN file appears by an atomic rename, which is the commit; the hint follows later.
    String head = hadoopNumber(named) >= 0 ? only(highest(hadoop)) : named;
    // Elsewhere, a stale hint and an uncommitted file look alike.
    if (catalogNumber(head) >= 0 && !highest(catalog).contains(head)) {
      throw ambiguous(concat(List.of(head), highest(catalog)));
    }
    List<String> otherwiseNamed =
        concat(
            catalogNumber(head) >= 0 ? List.of() : highest(catalog), highest(hadoop), unnumbered());
    List<String> contenders = concat(List.of(head), otherwiseNamed);
    if (contenders.size() == 1) {
      return head;
    }
    Lineage lineage = lineageOf(contenders);
    List<Tip> later = laterThan(head, lineage).filter(tip -> !isUnfinishedRename(tip)).toList();
    return only(concat(List.of(head), later.stream().map(Tip::file).toList()));
  }

  private String withoutHint() {
    List<String> tops = concat(highest(catalog), highest(hadoop));
    List<String> contenders = concat(tops, unnumbered(), ofOtherSeries());
    if (contenders.size() == 1) {
      return contenders.get(0);
    }
    Lineage lineage = lineageOf(contenders);
    // What Iceberg's Hadoop tables leave of a failed commit may be cut short.
    List<String> unknown =
        lineage.unknown().stream()
            .filter(file -> tops.contains(file) || (hadoop.isEmpty() && catalogNumber(file) < 0))
            .toList();
    if (tops.size() == 1
        && unknown.isEmpty()
        && laterThan(tops.get(0), lineage).findAny().isEmpty()) {
      return tops.get(0);
    }
    List<Tip> tips = lineage.tips();
    Optional<Tip> newest = tips.stream().max(Comparator.comparingLong(Tip::writtenMs));
    if (newest.isEmpty() || isUnfinishedRename(newest.get())) {
      throw ambiguous(contenders);
    }
    // A tip from before the newest one's log has merely dropped out of it. Any other is a fork.
    Stream<Tip> rivals =
        tips.stream()
            .filter(
                tip -> tip.equals(newest.get()) || tip.writtenMs() >= newest.get().logStartMs());
    return only(concat(rivals.map(Tip::file).toList(), unknown));
  }

  private Lineage lineageOf(List<String> contenders) {
    Lineage lineage = new Lineage(storage, folder, contenders);
    if (!lineage.readAllItNeeded()) {
      throw ambiguous(contenders);
    }
    return lineage;
  }

  /** The tips that may have been written after the file; all of them, if a log lists it. */
  private static Stream<Tip> laterThan(String file, Lineage lineage) {
    long writtenMs =
        lineage.tips().stream()
            .filter(tip -> tip.file().equals(file))
            .mapToLong(Tip::writtenMs)
            .findAny()
            .orElse(Long.MIN_VALUE);
    return lineage.tips().stream()
        .filter(tip -> !tip.file().equals(file) && tip.writtenMs() >= writtenMs);
  }

  /** Iceberg's Hadoop tables write a version under a UUID, and commit it by renaming it. */
  private static boolean isUnfinishedRename(Tip tip) {
    return MetadataNames.isBareUuid(tip.file()) && hadoopNumber(tip.parent()) >= 0;
  }

  /**
   * A number that two files have, or after which the numbers break off, is the mark of a failed
   * commit, or of a table that started to count again.
   */
  private List<String> ofOtherSeries() {
    return concat(
        firstFiles(catalog.descendingMap(), number -> count(number) > 1 || count(number + 1) == 0),
        // However many commits of the old table failed, a new one ends where its numbers do.
        firstFiles(catalog, number -> count(number) > count(number + 1)));
  }

  private int count(long number) {
    return catalog.getOrDefault(number, List.of()).size();
  }

  private static List<String> firstFiles(Map<Long, List<String>> numbered, LongPredicate wanted) {
    return numbered.entrySet().stream()
        .filter(same -> wanted.test(same.getKey()))
        .flatMap(same -> same.getValue().stream())
        .limit(MAX_SIBLINGS_READ)
        .toList();
  }

  private List<String> unnumbered() {
    return files.stream()
        .filter(file -> hadoopNumber(file) < 0 && catalogNumber(file) < 0)
        .toList();
  }

  private NavigableMap<Long, List<String>> byNumber(ToLongFunction<String> number) {
    return files.stream()
        .collect(Collectors.groupingBy(number::applyAsLong, TreeMap::new, Collectors.toList()))
        .tailMap(0L, true);
  }

  private static List<String> highest(NavigableMap<Long, List<String>> numbered) {
    return numbered.isEmpty() ? List.of() : numbered.lastEntry().getValue();
  }

  @SafeVarargs
  @SuppressWarnings("varargs")
  private static List<String> concat(List<String>... lists) {
    return Stream.of(lists).flatMap(List::stream).distinct().toList();
  }

  private String only(List<String> candidates) {
    if (candidates.size() > 1) {
      throw ambiguous(candidates);
    }
    return candidates.get(0);
  }

  private SetupException ambiguous(List<String> candidates) {
    String named = candidates.stream().limit(MAX_NAMED).sorted().collect(Collectors.joining(", "));
    return new SetupException(
        "Cannot tell which file in "
            + folder
            + " is current: "
            + named
            + (candidates.size() > MAX_NAMED ? ", …" : ""),
        "Give the metadata file itself, or the table's name with --config");
  }
}
