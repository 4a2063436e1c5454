package dev.bergwatch.connectors.api;

import dev.bergwatch.connectors.state.CodecTypeSerializer;
import dev.bergwatch.connectors.state.StateCodec;
import dev.bergwatch.model.event.ChangeEvent;
import java.util.List;
import org.apache.flink.api.common.typeutils.SimpleTypeSerializerSnapshot;
import org.apache.flink.api.common.typeutils.TypeSerializerSnapshot;
import org.jspecify.annotations.Nullable;

/**
 * Stores an event as its JSON, which later releases only add to. Public because Flink loads it by
 * name.
 */
public final class ChangeEventSerializer extends CodecTypeSerializer<ChangeEvent> {
  private static final long serialVersionUID = 1L;
  private static final StateCodec<ChangeEvent> CODEC =
      new StateCodec<>("event", ChangeEvent::toJson, List.of(ChangeEvent::parse));

  ChangeEventSerializer() {}

  @Override
  protected StateCodec<ChangeEvent> codec() {
    return CODEC;
  }

  @Override
  public ChangeEvent copy(ChangeEvent event) {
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
