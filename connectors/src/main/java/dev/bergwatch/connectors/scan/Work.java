package dev.bergwatch.connectors.scan;

import dev.bergwatch.model.event.Fingerprint;
import dev.bergwatch.model.event.MaintenanceRequest.Reason;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.LongStream;
import org.apache.iceberg.ContentFile;

/**
 * What one statement would consume and produce. Its inputs are files, manifests or snapshots; each
 * is kept as a hash of 8 bytes, by which a later plan can tell whether they are still there.
 */
public final class Work {
  private final Set<Reason> reasons = EnumSet.noneOf(Reason.class);
  private long[] hashes = new long[8];
  private int inputs;
  private long bytes;
  private long outputs;
  private long deletesApplied;
  private boolean leftover = true;
  private String oldest = "";
  private long oldestAge = Long.MAX_VALUE;

  Work() {}

  public List<Reason> reasons() {
    return List.copyOf(reasons);
  }

  public long inputs() {
    return inputs;
  }

  public long bytes() {
    return bytes;
  }

  public long outputs() {
    return outputs;
  }

  /** The delete files that a reader of the inputs would no longer have to merge. */
  public long deletesApplied() {
    return deletesApplied;
  }

  /** Whether every input is what an earlier rewrite left, with nothing against it since. */
  public boolean leftover() {
    return leftover;
  }

  /** The name of the oldest input, which stays the same while newer ones pile up. */
  public String oldest() {
    return oldest;
  }

  /** The inputs' hashes, in no order. They are stored in checkpoints, so they must never change. */
  public LongStream hashes() {
    return Arrays.stream(hashes, 0, inputs);
  }

  void consume(ContentFile<?> file, long length, boolean rewritten) {
    consume(
        file.location(),
        Objects.requireNonNullElse(file.fileSequenceNumber(), 0L),
        length,
        rewritten);
  }

  /** Adds an input. Its {@code order} is lower the older it is. */
  void consume(String name, long order, long length, boolean rewritten) {
    hold(Fingerprint.of(name).high());
    bytes += length;
    leftover &= rewritten;
    considerOldest(name, order);
  }

  void produce(long files) {
    outputs += files;
  }

  void apply(long deleteFiles) {
    deletesApplied += deleteFiles;
  }

  void because(Reason reason) {
    reasons.add(reason);
  }

  Work absorb(Work other) {
    other.hashes().forEach(this::hold);
    reasons.addAll(other.reasons);
    bytes += other.bytes;
    outputs += other.outputs;
    deletesApplied += other.deletesApplied;
    leftover &= other.leftover;
    considerOldest(other.oldest, other.oldestAge);
    return this;
  }

  private void hold(long hash) {
    if (inputs == hashes.length) {
      hashes = Arrays.copyOf(hashes, inputs * 2);
    }
    hashes[inputs++] = hash;
  }

  private void considerOldest(String name, long order) {
    if (order < oldestAge || (order == oldestAge && name.compareTo(oldest) < 0)) {
      oldest = name;
      oldestAge = order;
    }
  }
}
