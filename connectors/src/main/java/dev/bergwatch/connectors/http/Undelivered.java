package dev.bergwatch.connectors.http;

import dev.bergwatch.connectors.state.StateReader;
import java.io.IOException;
import java.util.Arrays;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.apache.flink.types.StringValue;

/**
 * A message in a checkpoint, under its endpoint's name. Not compressed: a full queue is written at
 * every checkpoint.
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared or modified.
record Undelivered(String endpoint, byte[] message) {
  static final SimpleVersionedSerializer<Undelivered> SERIALIZER =
      new SimpleVersionedSerializer<>() {
        @Override
        public int getVersion() {
          return 1;
        }

        @Override
        public byte[] serialize(Undelivered entry) throws IOException {
          DataOutputSerializer out = new DataOutputSerializer(entry.message().length + 64);
          StringValue.writeString(entry.endpoint(), out);
          out.write(entry.message());
          return out.getCopyOfBuffer();
        }

        @Override
        public Undelivered deserialize(int version, byte[] bytes) throws IOException {
          StateReader.requireVersion(version, getVersion(), "undelivered message");
          DataInputDeserializer in = new DataInputDeserializer(bytes);
          String endpoint = StringValue.readString(in);
          return new Undelivered(
              endpoint, Arrays.copyOfRange(bytes, in.getPosition(), bytes.length));
        }
      };
}
