package dev.bergwatch.connectors.http;

import dev.bergwatch.connectors.state.CodecSerializer;
import dev.bergwatch.connectors.state.StateCodec;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.apache.flink.types.StringValue;

/**
 * A message in a checkpoint, under its endpoint's name. Not compressed: a full queue is written at
 * every checkpoint.
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared or modified.
record Undelivered(String endpoint, byte[] message) {
  static final CodecSerializer<Undelivered> SERIALIZER =
      new CodecSerializer<>(
          new StateCodec<>(
              "undelivered message", Undelivered::encode, List.of(Undelivered::decode)));

  private byte[] encode() throws IOException {
    DataOutputSerializer out = new DataOutputSerializer(message.length + 64);
    StringValue.writeString(endpoint, out);
    out.write(message);
    return out.getCopyOfBuffer();
  }

  private static Undelivered decode(byte[] bytes) throws IOException {
    DataInputDeserializer in = new DataInputDeserializer(bytes);
    String endpoint = StringValue.readString(in);
    return new Undelivered(endpoint, Arrays.copyOfRange(bytes, in.getPosition(), bytes.length));
  }
}
