package dev.bergwatch.analysis.lineage;

import dev.bergwatch.analysis.dependencies.CommitInputs;
import dev.bergwatch.model.event.SnapshotInfo;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The datasets that a commit names as read. */
final class Inputs {
  private static final Pattern SERVICE =
      Pattern.compile("([a-zA-Z][\\w+.-]*://)(?:[^/]*@)?([^/@]+)/([^?]+).*");

  /** A dataset, with the symlinks by which a receiver can find a table whose location we lack. */
  record Input(DatasetName name, List<DatasetName> symlinks) {}

  private Inputs() {}

  static List<Input> of(SnapshotInfo snapshot, String catalog, Catalogs catalogs) {
    return catalogs.commitInputs().of(snapshot.operation(), snapshot.summary(), catalog).stream()
        .flatMap(entry -> dataset(entry, catalogs).stream())
        .distinct()
        .toList();
  }

  /**
   * A table or a view, by its full name.
   *
   * @param location a table's, if it is known
   */
  static Input named(String fullName, @Nullable String location, Catalogs catalogs) {
    String[] name = fullName.split("\\.", 2);
    CatalogNames catalog = catalogs.named(name[0]);
    return new Input(catalog.dataset(name[1], location), catalog.symlinks(name[1]));
  }

  private static Optional<Input> dataset(CommitInputs.Entry entry, Catalogs catalogs) {
    if (entry.kind() == CommitInputs.Kind.NAME) {
      return Optional.of(named(entry.text(), null, catalogs));
    }
    if (entry.kind() == CommitInputs.Kind.LOCATION) {
      return DatasetName.ofLocation(entry.text()).map(name -> new Input(name, List.of()));
    }
    Matcher service = SERVICE.matcher(entry.text());
    return service.matches()
        ? Optional.of(
            new Input(
                new DatasetName(service.group(1) + service.group(2), service.group(3)), List.of()))
        : Optional.empty();
  }
}
