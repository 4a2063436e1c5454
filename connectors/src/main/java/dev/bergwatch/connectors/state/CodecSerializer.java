package dev.bergwatch.connectors.state;

import java.io.IOException;
import org.apache.flink.core.io.SimpleVersionedSerializer;

/** Hands a {@link StateCodec} to Flink. */
public record CodecSerializer<T>(StateCodec<T> codec) implements SimpleVersionedSerializer<T> {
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
