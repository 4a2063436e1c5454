package dev.bergwatch.connectors.scan.filter;

import dev.bergwatch.connectors.catalog.TableHead;
import dev.bergwatch.connectors.manifest.ListedManifest;
import dev.bergwatch.connectors.manifest.ManifestEntry;
import dev.bergwatch.connectors.manifest.ManifestReader;
import dev.bergwatch.connectors.storage.Storage;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.Expression;
import org.jspecify.annotations.Nullable;

/** Walks a snapshot's live files as a scan would: data files first, then their delete files. */
public final class FilteredScan {
  private final Storage storage;
  private final @Nullable Evaluators evaluators;
  private final DeleteScope deleteScope;
  private final Map<SkipReason, Long> skipped = new EnumMap<>(SkipReason.class);
  private long kept;

  /** Takes the files that are kept. */
  public interface Visitor {
    /** Called as each manifest is opened. The result is given its entries, which are reused. */
    Consumer<ManifestEntry> visit(ListedManifest manifest, ManifestReader reader);
  }

  private FilteredScan(TableHead table, @Nullable Evaluators evaluators) {
    this.storage = table.storage();
    this.evaluators = evaluators;
    this.deleteScope = new DeleteScope(table.metadata());
    Stream.of(SkipReason.values()).forEach(reason -> skipped.put(reason, 0L));
  }

  /** Every live file, even a delete file that no longer applies to anything. */
  public static ScanCounts all(TableHead table, List<ListedManifest> manifests, Visitor visitor) {
    return new FilteredScan(table, null).run(manifests, visitor);
  }

  /** The files that may hold, or delete, a row that matches a filter on the given schema. */
  public static ScanCounts matching(
      TableHead table,
      List<ListedManifest> manifests,
      Schema schema,
      Expression filter,
      Visitor visitor) {
    Evaluators evaluators = new Evaluators(table.metadata(), schema, filter);
    return new FilteredScan(table, evaluators).run(manifests, visitor);
  }

  private ScanCounts run(List<ListedManifest> manifests, Visitor visitor) {
    List<String> unopened = new ArrayList<>();
    List<ListedManifest> toOpen = new ArrayList<>();
    for (ListedManifest manifest : manifests) {
      if (evaluators == null || evaluators.mayMatch(manifest)) {
        toOpen.add(manifest);
      } else {
        unopened.add(manifest.path());
        long live =
            (long) Objects.requireNonNullElse(manifest.addedFiles(), 0)
                + Objects.requireNonNullElse(manifest.existingFiles(), 0);
        skipped.merge(SkipReason.MANIFEST_RANGE, live, Long::sum);
      }
    }
    toOpen.sort(Comparator.comparing(ListedManifest::holdsDeletes));
    boolean scopesDeletes =
        evaluators != null && toOpen.stream().anyMatch(ListedManifest::holdsDeletes);
    toOpen.forEach(manifest -> read(manifest, visitor, scopesDeletes));
    return new ScanCounts(
        manifests.size(), unopened, kept, skipped, evaluators == null ? 0 : evaluators.undecided());
  }

  private void read(ListedManifest manifest, Visitor visitor, boolean scopesDeletes) {
    try (ManifestReader reader = ManifestReader.open(storage, manifest)) {
      Consumer<ManifestEntry> out = visitor.visit(manifest, reader);
      while (reader.next()) {
        ManifestEntry entry = reader.entry();
        if (!entry.live()) {
          continue;
        }
        SkipReason reason = reasonToSkip(manifest.specId(), entry);
        if (reason != null) {
          skipped.merge(reason, 1L, Long::sum);
          continue;
        }
        if (scopesDeletes && !entry.holdsDeletes()) {
          deleteScope.keep(manifest.specId(), entry);
        }
        kept++;
        out.accept(entry);
      }
    }
  }

  private @Nullable SkipReason reasonToSkip(int specId, ManifestEntry entry) {
    if (evaluators == null) {
      return null;
    } else if (!evaluators.partitionMayMatch(specId, entry)) {
      return SkipReason.PARTITION;
    } else if (!evaluators.statisticsMayMatch(entry)) {
      return SkipReason.COLUMN_STATISTICS;
    }
    return entry.holdsDeletes() && !deleteScope.mayApply(specId, entry)
        ? SkipReason.NO_DATA_FILE
        : null;
  }
}
