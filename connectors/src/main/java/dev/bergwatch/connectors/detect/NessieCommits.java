package dev.bergwatch.connectors.detect;

import dev.bergwatch.connectors.catalog.TableName;
import dev.bergwatch.model.event.AuthorClaim;
import dev.bergwatch.model.event.VersionAttributed.Evidence;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.projectnessie.error.NessieNotFoundException;
import org.projectnessie.model.CommitMeta;
import org.projectnessie.model.ContentKey;
import org.projectnessie.model.LogResponse.LogEntry;
import org.projectnessie.model.Operation;

/**
 * What some commits say, in their order.
 *
 * @param locations the hashes of the pointers that they set, replaced or removed
 */
record NessieCommits(List<Hint> hints, Set<Long> locations) {
  static final NessieCommits NONE = new NessieCommits(List.of(), Set.of());

  private static final Pattern NUMBERED = Pattern.compile("(\\d{1,18})-.*");

  /**
   * A rename, a rollback and a registration all repeat a location, and did not make that version.
   * The log does not say what a commit replaced, so that is read from the tree before it.
   *
   * @param earlier the locations of earlier commits, as far as they are remembered
   */
  static NessieCommits of(List<LogEntry> log, NessieTree before, Set<Long> earlier)
      throws NessieNotFoundException {
    Pass pass = before.pass();
    List<Operation> operations =
        log.stream().flatMap(commit -> NessieLog.operationsOf(commit).stream()).toList();
    if (operations.stream().noneMatch(each -> pass.wants(NessieTree.key(each.getKey())))) {
      return NONE;
    }
    Map<ContentKey, String> present =
        before.pointers(
            operations.stream()
                .filter(
                    each ->
                        each instanceof Operation.Delete
                            || pass.wants(NessieTree.key(each.getKey())))
                .map(Operation::getKey)
                .distinct()
                .toList());
    Set<Long> locations = new LinkedHashSet<>();
    present.values().forEach(pointer -> locations.add(Pointers.hash(pointer)));
    List<Hint> hints = new ArrayList<>();
    for (LogEntry commit : log) {
      for (Operation operation : inEffect(commit)) {
        ContentKey key = operation.getKey();
        String pointer =
            operation instanceof Operation.Put put ? NessieTree.pointer(put.getContent()) : null;
        String replaced = pointer == null ? present.remove(key) : present.put(key, pointer);
        AuthorClaim claim = null;
        if (pointer != null) {
          long hash = Pointers.hash(pointer);
          if (locations.add(hash) && !earlier.contains(hash) && !goesBack(replaced, pointer)) {
            claim = claim(commit.getCommitMeta(), fileName(pointer));
          }
        }
        pass.see(NessieTree.key(key), pointer);
        if ((pointer != null || replaced != null) && pass.wants(NessieTree.key(key))) {
          TableName name = new TableName(pass.catalog(), key.getElements());
          hints.add(new Hint(pass.catalog(), name, null, pointer, false, claim));
        }
      }
    }
    return new NessieCommits(hints, locations);
  }

  /** Deletes come first, since one commit may drop a table and give its name to another. */
  private static List<Operation> inEffect(LogEntry commit) {
    List<Operation> all = NessieLog.operationsOf(commit);
    return Stream.concat(
            all.stream().filter(Operation.Delete.class::isInstance),
            all.stream().filter(Operation.Put.class::isInstance))
        .toList();
  }

  /** Tells a rollback to a file that is too old to be remembered. */
  private static boolean goesBack(@Nullable String from, String to) {
    Matcher old = NUMBERED.matcher(from == null ? "" : fileName(from));
    Matcher next = NUMBERED.matcher(fileName(to));
    return old.matches()
        && next.matches()
        && Long.parseLong(next.group(1)) < Long.parseLong(old.group(1));
  }

  private static @Nullable AuthorClaim claim(CommitMeta commit, String file) {
    String committer = commit.getCommitter();
    if (committer != null && !committer.isBlank()) {
      return new AuthorClaim(committer, Evidence.NESSIE_COMMITTER, file);
    }
    String author = commit.getAuthor();
    return author == null || author.isBlank()
        ? null
        : new AuthorClaim(author, Evidence.NESSIE_AUTHOR, file);
  }

  private static String fileName(String location) {
    return location.substring(location.lastIndexOf('/') + 1);
  }
}
