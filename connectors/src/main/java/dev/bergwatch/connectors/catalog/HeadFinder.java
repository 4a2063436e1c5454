package dev.bergwatch.connectors.catalog;

import dev.bergwatch.connectors.storage.LostFileException;
import dev.bergwatch.connectors.storage.SetupException;
import dev.bergwatch.connectors.storage.Storage;
import java.util.List;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Picks the newest version among a folder's metadata files, or says why only a catalog can. */
final class HeadFinder {
  private static final Pattern HADOOP_NAME =
      Pattern.compile("v(\\d{1,18})(\\.gz)?\\.metadata\\.json(\\.gz)?");
  private static final Pattern CATALOG_NAME = Pattern.compile("(\\d{5,18})-.*");
  private static final int MAX_NAMED = 6;
  private static final int MAX_SIBLINGS_READ = 20;

  private final Storage storage;
  private final String folder;
  private final List<String> files;

  /** The folder ends in a slash. */
  HeadFinder(Storage storage, String folder, List<String> fileNames) {
    this.storage = storage;
    this.folder = folder;
    this.files = fileNames.stream().filter(HeadFinder::isMetadata).sorted().toList();
  }

  static boolean isMetadata(String fileName) {
    return !fileName.startsWith(".")
        && (fileName.endsWith(".metadata.json") || fileName.endsWith(".metadata.json.gz"));
  }

  /** The N of {@code vN.metadata.json}, or -1. */
  static long hadoopNumber(String fileName) {
    return number(HADOOP_NAME, fileName);
  }

  String find() {
    if (files.isEmpty()) {
      throw new SetupException(
          "There is no Iceberg metadata in " + folder,
          "Give a table's folder or one of its *.metadata.json files");
    }
    VersionHint hint = VersionHint.read(storage, folder);
    List<String> hinted = files.stream().filter(hint::names).toList();
    List<String> hadoop = highest(HADOOP_NAME);
    List<String> catalog = highest(CATALOG_NAME);
    if (hinted.isEmpty()) {
      List<String> tops = Stream.concat(hadoop.stream(), catalog.stream()).toList();
      return withoutNewerSibling(only(tops.isEmpty() ? files : tops));
    }
    String named = only(hinted);
    if (hadoopNumber(named) >= 0) {
      // Such a file appears by an atomic rename, which is the commit; the hint follows later.
      return only(hadoop);
    }
    if (number(CATALOG_NAME, named) < 0 || catalog.contains(named)) {
      return named;
    }
    // A stale hint and an uncommitted file look alike.
    throw ambiguous(Stream.concat(Stream.of(named), catalog.stream()).toList());
  }

  /** Two files with one number mean a failed commit, or a second table in the folder. */
  private String withoutNewerSibling(String head) {
    List<String> siblings =
        files.stream()
            .filter(file -> number(CATALOG_NAME, file) >= 0)
            .collect(
                Collectors.groupingBy(
                    file -> number(CATALOG_NAME, file), TreeMap::new, Collectors.toList()))
            .descendingMap()
            .values()
            .stream()
            .filter(sameNumber -> sameNumber.size() > 1)
            .flatMap(List::stream)
            .limit(MAX_SIBLINGS_READ)
            .toList();
    if (siblings.isEmpty()) {
      return head;
    }
    long headMs = writtenMs(head);
    List<String> newer = siblings.stream().filter(file -> writtenMs(file) > headMs).toList();
    return only(Stream.concat(Stream.of(head), newer.stream()).toList());
  }

  private long writtenMs(String file) {
    try {
      return MetadataFiles.read(storage, folder + file).ref().lastUpdatedMs();
    } catch (LostFileException e) {
      return Long.MIN_VALUE;
    }
  }

  private List<String> highest(Pattern naming) {
    long top = files.stream().mapToLong(file -> number(naming, file)).max().orElse(-1);
    return files.stream().filter(file -> top >= 0 && number(naming, file) == top).toList();
  }

  private String only(List<String> candidates) {
    if (candidates.size() > 1) {
      throw ambiguous(candidates);
    }
    return candidates.get(0);
  }

  private SetupException ambiguous(List<String> candidates) {
    String named = candidates.stream().limit(MAX_NAMED).collect(Collectors.joining(", "));
    return new SetupException(
        "Cannot tell which file in "
            + folder
            + " is current: "
            + named
            + (candidates.size() > MAX_NAMED ? ", …" : ""),
        "Give the metadata file itself, or the table's name with --config");
  }

  private static long number(Pattern naming, String fileName) {
    Matcher name = naming.matcher(fileName);
    return name.matches() ? Long.parseLong(name.group(1)) : -1;
  }
}
