package dev.bergwatch.connectors.detect;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import org.projectnessie.error.NessieNotFoundException;
import org.projectnessie.model.FetchOption;
import org.projectnessie.model.LogResponse;
import org.projectnessie.model.LogResponse.LogEntry;
import org.projectnessie.model.Operation;

/** Reads the commits between two hashes of a Nessie branch. */
final class NessieLog {
  private static final int COMMITS_PER_PAGE = 250;
  private static final int MAX_PAGES = 20;
  private static final int MAX_OPERATIONS = 50_000;

  private NessieLog() {}

  /** Oldest first. Empty if the log does not lead back to the old hash within the bounds. */
  static Optional<List<LogEntry>> since(String old, NessieTree head)
      throws NessieNotFoundException {
    Deque<LogEntry> commits = new ArrayDeque<>();
    int operations = 0;
    String token = null;
    for (int pages = 0; pages < MAX_PAGES; pages++) {
      head.pass().countRequest();
      LogResponse page =
          head.api()
              .getCommitLog()
              .refName(head.ref())
              .hashOnRef(head.hash())
              .untilHash(old)
              .fetch(FetchOption.ALL)
              .maxRecords(COMMITS_PER_PAGE)
              .pageToken(token)
              .get();
      for (LogEntry commit : page.getLogEntries()) {
        operations += operationsOf(commit).size();
        if (operations > MAX_OPERATIONS) {
          return Optional.empty();
        }
        commits.addFirst(commit);
        // By the parent, because the hash of an empty branch is that of no commit.
        if (old.equals(commit.getParentCommitHash())) {
          return Optional.of(List.copyOf(commits));
        }
      }
      if (!page.isHasMore()) {
        break;
      }
      token = page.getToken();
    }
    return Optional.empty();
  }

  static List<Operation> operationsOf(LogEntry commit) {
    List<Operation> operations = commit.getOperations();
    return operations == null ? List.of() : operations;
  }
}
