package dev.bergwatch.connectors.catalog;

import dev.bergwatch.connectors.storage.LostFileException;
import dev.bergwatch.connectors.storage.Storage;
import dev.bergwatch.model.digest.VersionRef;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Which of a folder's metadata files came after which, as far as their logs tell. */
final class Lineage {
  /** Each file that is read rules out those in its log, usually a hundred. */
  private static final int MAX_FILES_READ = 200;

  /**
   * A version that no other one lists.
   *
   * @param logStartMs the time of the oldest version in its log
   * @param parent the newest file in its log, or empty
   */
  record Tip(String file, long writtenMs, long logStartMs, String parent) {}

  private final Set<String> listed = new HashSet<>();
  private final List<Tip> read = new ArrayList<>();
  private final List<String> unread = new ArrayList<>();
  private int attempts;

  /** Reads the files in the given order, but none that an earlier one lists. */
  Lineage(Storage storage, String folder, List<String> files) {
    for (String file : files) {
      if (!listed.contains(file) && (++attempts > MAX_FILES_READ || !add(storage, folder, file))) {
        unread.add(file);
      }
    }
  }

  List<Tip> tips() {
    return read.stream().filter(tip -> !listed.contains(tip.file())).toList();
  }

  /** The files that no log lists, and that could not be read. */
  List<String> unknown() {
    return unread.stream().filter(file -> !listed.contains(file)).toList();
  }

  boolean readAllItNeeded() {
    return attempts <= MAX_FILES_READ;
  }

  private boolean add(Storage storage, String folder, String file) {
    TableVersion version;
    try {
      version = MetadataFiles.read(storage, folder + file);
    } catch (LostFileException e) {
      return false;
    }
    // Some writers list a file in its own log.
    List<VersionRef> log =
        version.log().stream().filter(entry -> !entry.fileName().equals(file)).toList();
    log.forEach(entry -> listed.add(entry.fileName()));
    read.add(
        new Tip(
            file,
            version.ref().lastUpdatedMs(),
            log.isEmpty() ? Long.MIN_VALUE : log.get(0).lastUpdatedMs(),
            log.isEmpty() ? "" : log.get(log.size() - 1).fileName()));
    return true;
  }
}
