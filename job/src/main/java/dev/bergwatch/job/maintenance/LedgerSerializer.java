package dev.bergwatch.job.maintenance;

import dev.bergwatch.analysis.maintenance.MaintenanceState;
import dev.bergwatch.analysis.maintenance.MaintenanceStateFormat;
import java.io.IOException;
import org.apache.flink.api.common.typeutils.SimpleTypeSerializerSnapshot;
import org.apache.flink.api.common.typeutils.TypeSerializerSnapshot;
import org.apache.flink.api.common.typeutils.base.TypeSerializerSingleton;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;

/**
 * Gives Flink the {@link MaintenanceStateFormat}. Checkpoints name its snapshot class, which must
 * not move.
 */
final class LedgerSerializer extends TypeSerializerSingleton<MaintenanceState> {
  private static final long serialVersionUID = 1L;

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
  public MaintenanceState copy(MaintenanceState from, MaintenanceState reuse) {
    return copy(from);
  }

  @Override
  public void copy(DataInputView source, DataOutputView target) throws IOException {
    serialize(deserialize(source), target);
  }

  @Override
  public int getLength() {
    return -1;
  }

  @Override
  public void serialize(MaintenanceState state, DataOutputView target) throws IOException {
    byte[] bytes = MaintenanceStateFormat.CODEC.encode(state);
    target.writeByte(MaintenanceStateFormat.CODEC.version());
    target.writeInt(bytes.length);
    target.write(bytes);
  }

  @Override
  public MaintenanceState deserialize(DataInputView source) throws IOException {
    int version = source.readUnsignedByte();
    byte[] bytes = new byte[source.readInt()];
    source.readFully(bytes);
    return MaintenanceStateFormat.CODEC.decode(version, bytes);
  }

  @Override
  public MaintenanceState deserialize(MaintenanceState reuse, DataInputView source)
      throws IOException {
    return deserialize(source);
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
