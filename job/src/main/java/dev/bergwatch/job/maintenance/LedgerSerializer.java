package dev.bergwatch.job.maintenance;

import dev.bergwatch.analysis.maintenance.MaintenanceState;
import dev.bergwatch.analysis.maintenance.MaintenanceStateFormat;
import dev.bergwatch.connectors.state.CodecTypeSerializer;
import dev.bergwatch.connectors.state.StateCodec;
import org.apache.flink.api.common.typeutils.SimpleTypeSerializerSnapshot;
import org.apache.flink.api.common.typeutils.TypeSerializerSnapshot;

/**
 * Gives Flink the {@link MaintenanceStateFormat}. Checkpoints name its snapshot class, which must
 * not move.
 */
final class LedgerSerializer extends CodecTypeSerializer<MaintenanceState> {
  private static final long serialVersionUID = 1L;

  @Override
  protected StateCodec<MaintenanceState> codec() {
    return MaintenanceStateFormat.CODEC;
  }

  @Override
  public boolean isImmutableType() {
    return false;
  }

  @Override
  public MaintenanceState createInstance() {
    return new MaintenanceState();
  }

  @Override
  public MaintenanceState copy(MaintenanceState from) {
    return from.copy();
  }

  @Override
  public TypeSerializerSnapshot<MaintenanceState> snapshotConfiguration() {
    return new Stored();
  }

  /** Each value carries its own version, so every release is compatible as it is. */
  public static final class Stored extends SimpleTypeSerializerSnapshot<MaintenanceState> {
    public Stored() {
      super(LedgerSerializer::new);
    }
  }
}
