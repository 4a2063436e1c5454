package dev.bergwatch.connectors.scan;

import dev.bergwatch.model.policy.Masking;
import dev.bergwatch.model.value.Columns;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/**
 * Finds the filter of a partition in the table's current spec. Masked fields are treated like
 * buckets, so their values reach no filter and no statement. Where it finds none, only the whole
 * table is sure to include the partition.
 */
public final class PartitionFilters {
  /** The most characters in a partition value that is worth carrying in state and statements. */
  public static final int LONGEST_VALUE = 1024;

  private final PartitionSpec spec;
  private final List<PartitionFilterField> fields;

  public PartitionFilters(TableMetadata table, Masking masking) {
    this.spec = table.spec();
    Columns columns = Columns.of(table, masking);
    this.fields =
        IntStream.range(0, spec.fields().size())
            .mapToObj(position -> PartitionFilterField.of(spec, position))
            .flatMap(Optional::stream)
            .filter(field -> !columns.hides(field.field()))
            .toList();
  }

  /** The filter of a partition as an event spells it. */
  public Optional<PartitionFilter> named(int specId, Map<String, @Nullable String> partition) {
    if (specId != spec.specId()
        || !fields.stream().allMatch(field -> partition.containsKey(field.field().name()))) {
      return Optional.empty();
    }
    return filter(
            field -> {
              String text = partition.get(field.field().name());
              return text == null ? null : field.parse(text);
            })
        .filter(filter -> partition.entrySet().containsAll(filter.partition().entrySet()));
  }

  Optional<PartitionFilter> of(int specId, StructLike partition) {
    return specId == spec.specId()
        ? filter(field -> partition.get(field.position(), Object.class))
        : Optional.empty();
  }

  private Optional<PartitionFilter> filter(
      Function<PartitionFilterField, @Nullable Object> values) {
    Map<String, @Nullable String> texts = new LinkedHashMap<>();
    List<Condition> conditions = new ArrayList<>();
    try {
      for (PartitionFilterField field : fields) {
        Object value = values.apply(field);
        String text = value == null ? null : field.text(value);
        if (text != null && text.length() > LONGEST_VALUE) {
          return Optional.empty();
        }
        texts.put(field.field().name(), text);
        conditions.addAll(field.conditions(value));
      }
    } catch (IllegalArgumentException
        | DateTimeException
        | ArithmeticException
        | IndexOutOfBoundsException e) {
      return Optional.empty();
    }
    return Optional.of(
        new PartitionFilter(Collections.unmodifiableMap(texts), List.copyOf(conditions)));
  }
}
