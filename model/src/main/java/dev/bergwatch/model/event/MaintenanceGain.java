package dev.bergwatch.model.event;

/**
 * What rewrites took out of a table, and what they put in its place. Files are data files or, for
 * {@code rewrite_manifests}, manifests. Bytes are those of files and delete files together.
 */
public record MaintenanceGain(
    long filesBefore,
    long filesAfter,
    long bytesBefore,
    long bytesAfter,
    long deleteFilesBefore,
    long deleteFilesAfter) {

  public MaintenanceGain plus(MaintenanceGain other) {
    return new MaintenanceGain(
        filesBefore + other.filesBefore,
        filesAfter + other.filesAfter,
        bytesBefore + other.bytesBefore,
        bytesAfter + other.bytesAfter,
        deleteFilesBefore + other.deleteFilesBefore,
        deleteFilesAfter + other.deleteFilesAfter);
  }
}
