package dev.bergwatch.analysis.history;

import com.fasterxml.jackson.annotation.JsonIgnore;
import dev.bergwatch.analysis.text.DescribedChange;
import dev.bergwatch.analysis.text.TableSize;
import dev.bergwatch.analysis.text.Text;
import dev.bergwatch.connectors.storage.Failures;
import dev.bergwatch.connectors.storage.LostFileException;
import dev.bergwatch.model.digest.VersionRef;
import dev.bergwatch.model.event.Writer;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One row of a table's history. Its first five fields are those of Iceberg's {@code
 * metadata_log_entries}.
 *
 * @param properties null unless the version was read
 * @param inLog whether the head's own log lists it, and so Iceberg's table too
 * @param coalesced whether the changes include those of unreadable versions before it
 * @param changes null unless both it and some version before it were read, or it is the oldest
 * @param totals of {@code main}, as its summary has them
 */
public record VersionRow(
    String timestamp,
    String file,
    @Nullable String latestSnapshotId,
    @Nullable Integer latestSchemaId,
    @Nullable Long latestSequenceNumber,
    @Nullable Map<String, String> properties,
    Status status,
    @Nullable String warning,
    boolean inLog,
    boolean coalesced,
    @Nullable Writer writer,
    @Nullable List<DescribedChange> changes,
    @Nullable TableSize totals,
    @JsonIgnore VersionRef ref) {

  /** What to say beside the changes of a coalesced row, which are not all of its own making. */
  public static final String COALESCED = "(since the last readable version)";

  /** What came of reading the version's file. */
  public enum Status {
    OK,
    NOT_READ,
    MISSING,
    CORRUPT,
    DENIED,
    /** The storage failed in some other way, which may pass. */
    UNAVAILABLE;

    /** Storage libraries share no exception for denial, so their words have to tell. */
    private static final Pattern DENIAL =
        Pattern.compile(
            "(?i)(AccessDenied|AccessControl|Forbidden|NotAuthorized)\\w*Exception|(permission|access) denied|status code:? 40[13]\\b|\\b403 forbidden");

    public static Status of(Throwable failure) {
      if (failure instanceof LostFileException lost) {
        return lost.isMissing() ? MISSING : CORRUPT;
      }
      return Failures.chain(failure).stream()
              .anyMatch(link -> DENIAL.matcher(link.toString()).find())
          ? DENIED
          : UNAVAILABLE;
    }

    public String word() {
      return Text.words(this);
    }
  }

  public String label() {
    return Versions.label(ref);
  }

  public List<DescribedChange> changesOrNone() {
    return changes == null ? List.of() : changes;
  }
}
