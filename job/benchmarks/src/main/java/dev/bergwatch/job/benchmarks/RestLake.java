package dev.bergwatch.job.benchmarks;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.iceberg.Table;

/** The {@link Lake}'s tables in a {@link RestCatalog}. */
final class RestLake {
  private final Lake lake;
  private final RestCatalog catalog;

  RestLake(Lake lake, RestCatalog catalog) {
    this.lake = lake;
    this.catalog = catalog;
    IntStream.range(0, lake.size())
        .forEach(
            number ->
                put(
                    number,
                    () ->
                        new RestCatalog.Head(
                            lake.metadataFile(number), () -> lake.metadata(number))));
  }

  /** From now on the catalog serves the file that this table's pointer names. */
  Table open(int number) {
    AtomicReference<String> pointer = new AtomicReference<>(lake.metadataFile(number));
    put(number, () -> stored(requireNonNull(pointer.get())));
    Table table =
        PointerTable.open(lake.io(), Lake.namespace(number) + "." + Lake.name(number), pointer);
    // Parsed now, and not while commits are being timed.
    table.refresh();
    return table;
  }

  private void put(int number, Supplier<RestCatalog.Head> head) {
    catalog.namespace(Lake.namespace(number)).put(Lake.name(number), head);
  }

  private RestCatalog.Head stored(String file) {
    return new RestCatalog.Head(
        file,
        () -> {
          try {
            return Files.readString(lake.io().path(file));
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        });
  }
}
