package dev.bergwatch.connectors.view;

import dev.bergwatch.connectors.state.StateReader;
import dev.bergwatch.connectors.state.StateWriter;
import org.apache.iceberg.view.ViewMetadata;
import org.jspecify.annotations.Nullable;

/**
 * What is stored of a catalog beside its views.
 *
 * @param selection the globs under which it has been watched since {@code watchedSinceMs}
 * @param seenWhole whether all its views have once been known, so that any other is new
 * @param failure the cause in a {@code view.failed} that no {@code view.recovered} has followed
 */
record CatalogProgress(
    String selection, long watchedSinceMs, boolean seenWhole, @Nullable String failure) {

  CatalogProgress whole() {
    return new CatalogProgress(selection, watchedSinceMs, true, failure);
  }

  CatalogProgress failing(@Nullable String cause) {
    return new CatalogProgress(selection, watchedSinceMs, seenWhole, cause);
  }

  /** Where no listing can tell whether a view is new, its writer's clock does. */
  boolean isNew(ViewMetadata view) {
    return seenWhole || ViewLog.of(view).entries().get(0).timeMs() >= watchedSinceMs;
  }

  static void write(StateWriter out, CatalogProgress progress) {
    out.text(progress.selection)
        .number(progress.watchedSinceMs)
        .flag(progress.seenWhole)
        .optionalText(progress.failure);
  }

  static CatalogProgress read(StateReader in) {
    return new CatalogProgress(in.text(), in.number(), in.flag(), in.optionalText());
  }
}
