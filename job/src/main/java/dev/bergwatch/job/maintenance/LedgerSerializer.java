package dev.bergwatch.job.maintenance;

import dev.bergwatch.analysis.maintenance.MaintenanceStateFormat;
import dev.bergwatch.connectors.state.CodecTypeSerializer;
import dev.bergwatch.connectors.state.StateCodec;
import org.apache.flink.api.common.typeutils.SimpleTypeSerializerSnapshot;
import org.apache.flink.api.common.typeutils.TypeSerializerSnapshot;

/**
 * Gives Flink states that are encoded in the latest {@link MaintenanceStateFormat}, and never
 * written to. Checkpoints name its snapshot class, which must not move.
 */
final class LedgerSerializer extends CodecTypeSerializer<byte[]> {
  private static final long serialVersionUID = 1L;
  private static final StateCodec<byte[]> CODEC = MaintenanceStateFormat.CODEC.encoded();

  @Override
  protected StateCodec<byte[]> codec() {
    return CODEC;
  }

  @Override
  public boolean isImmutableType() {
    return true;
  }

  @Override
  public byte[] createInstance() {
    return new byte[0];
  }

  @Override
  public byte[] copy(byte[] from) {
    return from;
  }

  @Override
  public TypeSerializerSnapshot<byte[]> snapshotConfiguration() {
    return new Stored();
  }

  /** Each value carries its own version, so every release is compatible as it is. */
  public static final class Stored extends SimpleTypeSerializerSnapshot<byte[]> {
    public Stored() {
      super(LedgerSerializer::new);
    }
  }
}
