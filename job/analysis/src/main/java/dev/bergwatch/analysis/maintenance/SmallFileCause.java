package dev.bergwatch.analysis.maintenance;

import dev.bergwatch.analysis.text.ChangeWords;
import dev.bergwatch.analysis.text.Text;
import dev.bergwatch.model.event.Writer;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A writer of small files, as the summaries of the retained snapshots show it.
 *
 * @param writer what all its commits say alike; nothing if they do not name it
 * @param commits those whose files were small on average; the other figures are of these
 * @param share its part of all the small files that the retained commits added
 * @param commitIntervalMs the median; null for fewer than three commits
 * @param partitionsPerCommit null if the summaries do not say
 */
public record SmallFileCause(
    Writer writer,
    long commits,
    long files,
    double share,
    long meanFileBytes,
    @Nullable Long commitIntervalMs,
    @Nullable Double partitionsPerCommit,
    List<Cure> cures) {

  /**
   * A change after which the writer would make fewer files.
   *
   * @param property null where no setting is known to do it
   * @param value null where the history does not tell one
   * @param advice all of it, for people
   */
  public record Cure(
      Place place, @Nullable String property, @Nullable String value, String advice) {}

  /** Where a change is made. */
  public enum Place {
    TABLE,
    WRITER
  }

  /** Who, how much and how often, in a sentence. It holds the writer's own text. */
  public String words() {
    String pace =
        commitIntervalMs == null
            ? ""
            : ", one every " + Text.duration(Duration.ofMillis(commitIntervalMs));
    return "%s added %s of about %s in %s%s: %s of the small files in the retained history."
        .formatted(
            who(),
            Text.count(files, "file"),
            Text.size(meanFileBytes),
            Text.count(commits, "commit"),
            pace,
            Math.round(100 * share) + "%");
  }

  private String who() {
    String engine = ChangeWords.writer(writer);
    String job = writer.jobName() != null ? writer.jobName() : writer.jobId();
    String words =
        Stream.of(engine, job == null || job.equals(engine) ? null : "(job " + job + ")")
            .filter(Objects::nonNull)
            .collect(Collectors.joining(" "));
    return words.isEmpty() ? "A writer that does not name itself" : Text.shorten(words, 200);
  }
}
