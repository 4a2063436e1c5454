package dev.bergwatch.connectors.state;

import java.io.IOException;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.state.OperatorStateStore;
import org.apache.flink.api.common.typeutils.base.array.BytePrimitiveArraySerializer;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.streaming.api.operators.util.SimpleVersionedListState;

/** Hands a {@link StateCodec} to Flink. */
public record CodecSerializer<T>(StateCodec<T> codec) implements SimpleVersionedSerializer<T> {
  /** An operator's list state, in which each element carries its format's version. */
  public ListState<T> listState(OperatorStateStore store, String name) throws Exception {
    return new SimpleVersionedListState<>(
        store.getListState(new ListStateDescriptor<>(name, BytePrimitiveArraySerializer.INSTANCE)),
        this);
  }

  @Override
  public int getVersion() {
    return codec.version();
  }

  @Override
  public byte[] serialize(T value) throws IOException {
    return codec.encode(value);
  }

  @Override
  public T deserialize(int version, byte[] bytes) throws IOException {
    return codec.decode(version, bytes);
  }
}
