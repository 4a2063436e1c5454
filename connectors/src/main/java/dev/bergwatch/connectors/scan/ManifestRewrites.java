package dev.bergwatch.connectors.scan;

import dev.bergwatch.model.event.MaintenanceRequest.Reason;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.util.PropertyUtil;

/** What {@code rewrite_manifests} would do, judged from the manifest list alone. */
public final class ManifestRewrites {
  private ManifestRewrites() {}

  /**
   * The work for each spec that has at least {@code minSmall} small manifests. The procedure takes
   * one spec at a time, and rewrites all of its manifests.
   */
  public static Map<Integer, Work> plan(Table table, int minSmall) {
    Map<Integer, Work> plan = new TreeMap<>();
    long target = targetBytes(table);
    Map<Integer, List<ManifestFile>> bySpec =
        manifests(table).stream().collect(Collectors.groupingBy(ManifestFile::partitionSpecId));
    for (List<ManifestFile> manifests : bySpec.values()) {
      long small = manifests.stream().filter(manifest -> isSmall(manifest, target)).count();
      // Spark refuses manifests without counts, which only early format version 1 writers left.
      if (small >= minSmall
          && manifests.stream().allMatch(each -> each.addedFilesCount() != null)) {
        Work work = describe(manifests, target);
        if (work.outputs() < work.inputs()) {
          plan.put(manifests.get(0).partitionSpecId(), work);
        }
      }
    }
    return plan;
  }

  static List<ManifestFile> manifests(Table table) {
    Snapshot head = table.currentSnapshot();
    return head == null ? List.of() : head.allManifests(table.io());
  }

  static long targetBytes(Table table) {
    return Math.max(
        1,
        PropertyUtil.propertyAsLong(
            table.properties(),
            TableProperties.MANIFEST_TARGET_SIZE_BYTES,
            TableProperties.MANIFEST_TARGET_SIZE_BYTES_DEFAULT));
  }

  /** A manifest without live files does not count: the next commit drops it. */
  private static boolean isSmall(ManifestFile manifest, long target) {
    return manifest.length() < target / 2
        && (manifest.hasAddedFiles() || manifest.hasExistingFiles());
  }

  private static Work describe(List<ManifestFile> manifests, long target) {
    Work work = new Work();
    work.because(Reason.SMALL_MANIFESTS);
    for (ManifestContent content : ManifestContent.values()) {
      List<ManifestFile> alike =
          manifests.stream().filter(manifest -> manifest.content() == content).toList();
      long outputs = -Math.floorDiv(-alike.stream().mapToLong(ManifestFile::length).sum(), target);
      if (alike.size() > 1 || outputs > 1) {
        alike.forEach(
            manifest ->
                work.consume(manifest.path(), manifest.sequenceNumber(), manifest.length(), false));
        work.produce(outputs);
      }
    }
    return work;
  }
}
