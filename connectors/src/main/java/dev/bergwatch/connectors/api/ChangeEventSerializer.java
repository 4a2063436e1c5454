package dev.bergwatch.connectors.api;

import dev.bergwatch.connectors.state.StateReader;
import dev.bergwatch.model.event.ChangeEvent;
import java.io.IOException;
import org.apache.flink.api.common.typeutils.SimpleTypeSerializerSnapshot;
import org.apache.flink.api.common.typeutils.TypeSerializerSnapshot;
import org.apache.flink.api.common.typeutils.base.TypeSerializerSingleton;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;
import org.jspecify.annotations.Nullable;

/**
 * Stores an event as its JSON, which later releases only add to. Public because Flink loads it by
 * name.
 */
public final class ChangeEventSerializer extends TypeSerializerSingleton<ChangeEvent> {
  private static final long serialVersionUID = 1L;
  private static final int FORMAT = 1;

  ChangeEventSerializer() {}

  @Override
  public void serialize(ChangeEvent event, DataOutputView out) throws IOException {
    byte[] json = event.toJson();
    out.writeByte(FORMAT);
    out.writeInt(json.length);
    out.write(json);
  }

  @Override
  public ChangeEvent deserialize(DataInputView in) throws IOException {
    StateReader.requireVersion(in.readByte(), FORMAT, "event");
    byte[] json = new byte[in.readInt()];
    in.readFully(json);
    return ChangeEvent.parse(json);
  }

  @Override
  public ChangeEvent deserialize(ChangeEvent reuse, DataInputView in) throws IOException {
    return deserialize(in);
  }

  @Override
  public void copy(DataInputView in, DataOutputView out) throws IOException {
    serialize(deserialize(in), out);
  }

  @Override
  public ChangeEvent copy(ChangeEvent event) {
    return event;
  }

  @Override
  public ChangeEvent copy(ChangeEvent event, ChangeEvent reuse) {
    return event;
  }

  @Override
  public boolean isImmutableType() {
    return true;
  }

  /** There is no empty event, and Flink accepts null from a serializer that reuses nothing. */
  @Override
  public @Nullable ChangeEvent createInstance() {
    return null;
  }

  @Override
  public int getLength() {
    return -1;
  }

  @Override
  public TypeSerializerSnapshot<ChangeEvent> snapshotConfiguration() {
    return new Snapshot();
  }

  /** Savepoints hold this class's name. */
  public static final class Snapshot extends SimpleTypeSerializerSnapshot<ChangeEvent> {
    public Snapshot() {
      super(ChangeEventSerializer::new);
    }
  }
}
