package dev.bergwatch.connectors.catalog;

import static java.util.Objects.requireNonNull;

import dev.bergwatch.connectors.storage.ReadOnlyFileIO;
import java.util.Map;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.hadoop.Configurable;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.jspecify.annotations.Nullable;

/**
 * Stands in for a catalog's FileIO, and answers a request for a file by throwing its location.
 * Public only because Iceberg loads it by name.
 */
@SuppressWarnings("serial") // Never shipped: catalogs are opened where they are used.
public final class PointerFileIO implements ReadOnlyFileIO, Configurable<Object> {
  /** The property that names the FileIO to read with. */
  static final String REAL_IMPL = "bergwatch.io-impl";

  private Map<String, String> properties = Map.of();
  private @Nullable Object hadoop;
  private @Nullable FileIO real;

  @Override
  public void setConf(Object conf) {
    this.hadoop = conf;
  }

  @Override
  public void initialize(Map<String, String> settings) {
    this.properties = settings;
  }

  @Override
  public Map<String, String> properties() {
    return properties;
  }

  @Override
  public InputFile newInputFile(String location) {
    throw new Pointer(location, this);
  }

  @Override
  public synchronized void close() {
    if (real != null) {
      real.close();
    }
  }

  private synchronized FileIO real() {
    if (real == null) {
      real = CatalogUtil.loadFileIO(requireNonNull(properties.get(REAL_IMPL)), properties, hadoop);
    }
    return real;
  }

  /** A NotFoundException, because that is the one failure Iceberg does not retry here. */
  static final class Pointer extends NotFoundException {
    private final String location;
    private final PointerFileIO origin;

    Pointer(String location, PointerFileIO origin) {
      super("The table points at %s", location);
      this.location = location;
      this.origin = origin;
    }

    String location() {
      return location;
    }

    FileIO io() {
      return origin.real();
    }
  }
}
