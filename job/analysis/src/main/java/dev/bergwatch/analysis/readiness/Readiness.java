package dev.bergwatch.analysis.readiness;

import dev.bergwatch.analysis.settings.Section;
import dev.bergwatch.analysis.settings.Values;
import dev.bergwatch.model.policy.Masking;
import java.io.Serializable;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How some tables' partitions are known to be ready: one entry of {@code readiness}.
 *
 * @param summaryKeys where a snapshot may have its watermark; none if a property has it
 * @param column whose bounds count; null for the one that the time field is named after
 * @param field null for the finest that holds times
 * @param zone of partition values, and of times that have none
 */
public record Readiness(
    Basis by,
    Duration delay,
    @Nullable Duration deadline,
    List<String> summaryKeys,
    @Nullable String property,
    @Nullable String column,
    @Nullable String field,
    @Nullable String pattern,
    ZoneId zone)
    implements Serializable {

  /** Of Iceberg's sink for Kafka Connect, and of its forerunner. */
  private static final List<String> KAFKA_CONNECT =
      List.of("kafka.connect.valid-through-ts", "kafka.connect.vtts");

  /** What a claim rests on. The less it proves, the longer the default delay. */
  public enum Basis {
    WATERMARK(Duration.ZERO),
    BOUNDS(Duration.ofMinutes(5)),
    QUIET(Duration.ofMinutes(30));

    private final Duration delay;

    Basis(Duration delay) {
      this.delay = delay;
    }
  }

  public static Readiness read(Section section, Masking masking) {
    Basis by = section.choice("by", Basis.WATERMARK);
    String key = section.optionalText("summary-key");
    String property = section.optionalText("property");
    if (by != Basis.WATERMARK) {
      section.noEffectOf(List.of("summary-key", "property"), "it is for by: watermark. Remove it.");
    } else if (key != null && property != null) {
      section.problem("property", "a watermark has one place. Remove this or summary-key.");
    } else if (masking.masks(
        key != null ? key : Objects.requireNonNullElse(property, KAFKA_CONNECT.get(0)))) {
      section.problem("its watermark is masked. Add the key to masking.allow, or use another.");
    }
    if (by != Basis.BOUNDS) {
      section.noEffectOf(List.of("column"), "it is for by: bounds. Remove it.");
    }
    if (masking.hidesPartitions()) {
      section.problem("masking.hide-partitions hides what it needs. Remove one of the two.");
    }
    return new Readiness(
        by,
        section.duration("delay", by.delay),
        section.optional("deadline", Values::duration),
        property != null ? List.of() : key != null ? List.of(key) : KAFKA_CONNECT,
        property,
        section.optionalText("column"),
        section.optionalText("field"),
        section.optional("pattern", TimeField::checked),
        section.parsed("zone", Values::zone, ZoneOffset.UTC));
  }

  /** How long it may take to notice that time has passed; empty if it goes by commits alone. */
  public Optional<Duration> shortestWait() {
    return by == Basis.QUIET ? Optional.of(delay) : Optional.ofNullable(deadline);
  }

  /** The shortest period that one of a partition's values stands for. */
  Optional<Period> periodOf(Map<String, @Nullable String> partition) {
    List<Period> periods = new ArrayList<>();
    partition.forEach(
        (name, value) -> {
          if (value != null && (field == null || field.equals(name))) {
            (pattern == null ? TimeField.candidates(name) : List.of(new TimeField(name, pattern)))
                .forEach(each -> each.periodOf(value, zone).ifPresent(periods::add));
          }
        });
    return periods.stream().min(Comparator.comparingLong(Period::lengthMs));
  }
}
