package dev.bergwatch.connectors.storage;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Completes the paths that a writer recorded without a scheme or a bucket, or relative to the
 * table, from the place where the table's metadata file was really found.
 */
public final class TablePaths {
  private static final Pattern URI =
      Pattern.compile("([a-zA-Z][a-zA-Z0-9+.-]+:)(//[^/]*)?(/.*)", Pattern.DOTALL);

  private final String root;
  private final String recordedRoot;

  /** Such as {@code s3://lake}; empty for a local table. */
  private final String bucket;

  public TablePaths(String metadataFile, String recordedLocation) {
    this.root = metadataFile.replaceFirst("(/metadata)?/[^/]*$", "");
    this.recordedRoot = recordedLocation.replaceAll("/+$", "") + "/";
    Matcher uri = URI.matcher(metadataFile);
    boolean remote = Locations.local(metadataFile).isEmpty() && uri.matches();
    this.bucket = remote && uri.group(2) != null ? uri.group(1) + uri.group(2) : "";
  }

  /** Where to look for a recorded path. */
  String resolve(String path) {
    if (path.startsWith(root + "/")) {
      return path;
    }
    Optional<Path> local = Locations.local(path);
    if (local.isEmpty()) {
      return withBucket(path);
    }
    if (Files.exists(local.get())) {
      return path;
    }
    String completed = inTable(path, local.get().toString());
    return bucket.isEmpty() && Locations.local(completed).filter(Files::exists).isEmpty()
        ? path
        : completed;
  }

  /** For {@code hdfs:/a} and {@code s3:///a}. */
  private String withBucket(String path) {
    Matcher uri = URI.matcher(path);
    boolean bare = uri.matches() && (uri.group(2) == null || uri.group(2).equals("//"));
    return bare && bucket.startsWith(uri.group(1)) ? bucket + uri.group(3) : path;
  }

  private String inTable(String path, String plain) {
    String key = plain.replaceFirst("^(\\.?/)+", "");
    // The path may start anywhere in the table's own: at its bucket, or at any of its folders.
    String folders = "/" + root + "/";
    for (int at = 0; at < folders.length() - 1; at = folders.indexOf('/', at + 1)) {
      String tail = folders.substring(at + 1);
      if (key.startsWith(tail)) {
        return root + "/" + key.substring(tail.length());
      }
    }
    if (path.startsWith(recordedRoot)) {
      return root + "/" + path.substring(recordedRoot.length());
    }
    boolean elsewhere = plain.startsWith("/") && !key.matches("(?s)(metadata|data)/.*");
    return (elsewhere ? bucket : root) + "/" + key;
  }
}
