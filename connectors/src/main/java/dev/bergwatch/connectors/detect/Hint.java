package dev.bergwatch.connectors.detect;

import dev.bergwatch.connectors.catalog.TableName;
import dev.bergwatch.model.event.AuthorClaim;
import java.io.Serializable;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A reason to poll a table, and never a fact. It names the table by its UUID or, failing that, by
 * its name or, failing that, by the folder of the metadata file.
 *
 * @param metadataFile where a version is said to be. It is compared, and never read.
 * @param lifecycle whether a table is said to be created, renamed or dropped
 */
public record Hint(
    String catalog,
    @Nullable TableName name,
    @Nullable String uuid,
    @Nullable String metadataFile,
    boolean lifecycle,
    @Nullable AuthorClaim claim)
    implements Serializable {
  private static final Pattern SCHEME = Pattern.compile("^([A-Za-z][\\w+.-]*:)?/+");

  public static Hint of(TableName name, @Nullable String metadataFile) {
    return new Hint(name.catalog(), name, null, metadataFile, false, null);
  }

  /** The name of {@link #metadataFile}, if there is one. */
  public @Nullable String fileName() {
    return metadataFile == null ? null : metadataFile.substring(metadataFile.lastIndexOf('/') + 1);
  }

  /** A file's folder without its scheme, which differs between writers: {@code s3}, {@code s3a}. */
  public static String folderOf(String file) {
    return SCHEME.matcher(file.substring(0, file.lastIndexOf('/') + 1)).replaceFirst("");
  }
}
