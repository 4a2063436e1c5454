package dev.bergwatch.model.digest;

import dev.bergwatch.model.event.Fingerprint;
import java.util.regex.Pattern;

/** Names one metadata version. The time is part of it because Hadoop tables reuse file names. */
public record VersionRef(String location, long lastUpdatedMs) {
  private static final Pattern REUSABLE_NAME =
      Pattern.compile("v\\d+(\\.[a-z][a-z0-9]*)?\\.metadata\\.json(\\.gz)?");

  public String fileName() {
    return location.substring(location.lastIndexOf('/') + 1);
  }

  /** Whether another version can have the same file name, as with Hadoop's {@code v7}. */
  public boolean hasReusableName() {
    return REUSABLE_NAME.matcher(fileName()).matches();
  }

  /**
   * Equal for two sightings of one version. Only the file's name counts, since catalogs and logs
   * spell one folder in several ways; the time counts only where names are reused, since some
   * catalogs restamp what they serve.
   */
  public long identity() {
    return Fingerprint.of(fileName(), hasReusableName() ? lastUpdatedMs : 0).high();
  }
}
