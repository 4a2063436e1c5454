package dev.bergwatch.connectors.state;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Collection;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.zip.DeflaterOutputStream;
import org.jspecify.annotations.Nullable;

/** Writes values in the form that {@link StateReader} reads. */
public final class StateWriter {
  private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();

  /** Null unless the value is packed. */
  private final @Nullable NoiseWriter noise;

  public StateWriter() {
    this(null);
  }

  private StateWriter(@Nullable NoiseWriter noise) {
    this.noise = noise;
  }

  /**
   * Writes the same values in a smaller form, for what is stored of every table. {@link
   * StateReader#readPacked} reads it.
   */
  public static StateWriter packed() {
    return new StateWriter(new NoiseWriter());
  }

  /** Small numbers, negative ones too, take few bytes. */
  public StateWriter number(long value) {
    long zigzag = (value << 1) ^ (value >> 63);
    while ((zigzag & ~0x7fL) != 0) {
      bytes.write((int) (zigzag & 0x7f) | 0x80);
      zigzag >>>= 7;
    }
    bytes.write((int) zigzag);
    return this;
  }

  /** For ids and hashes, which use all their bits. */
  public StateWriter bits(long value) {
    if (noise != null) {
      noise.add(value);
    } else {
      bytes.writeBytes(ByteBuffer.allocate(Long.BYTES).putLong(value).array());
    }
    return this;
  }

  public StateWriter flag(boolean value) {
    return number(value ? 1 : 0);
  }

  /** Of any length, unlike {@code writeUTF}. */
  public StateWriter text(String value) {
    if (noise != null) {
      PackedText.write(value, bytes, noise);
      return this;
    }
    byte[] utf8 = value.getBytes(StandardCharsets.UTF_8);
    number(utf8.length);
    bytes.writeBytes(utf8);
    return this;
  }

  /** Any text, which takes least room if it is Iceberg's JSON of a schema. */
  public StateWriter schema(String json) {
    if (noise == null) {
      return text(json);
    }
    PackedSchema.write(this, json);
    return this;
  }

  public StateWriter optionalText(@Nullable String value) {
    return optional(value, StateWriter::text);
  }

  /** By name, so that constants can be added anywhere. */
  public StateWriter constant(Enum<?> value) {
    return text(value.name());
  }

  public <T> StateWriter optional(@Nullable T value, BiConsumer<StateWriter, T> write) {
    flag(value != null);
    if (value != null) {
      write.accept(this, value);
    }
    return this;
  }

  public <T> StateWriter list(Collection<T> values, BiConsumer<StateWriter, T> write) {
    number(values.size());
    values.forEach(value -> write.accept(this, value));
    return this;
  }

  public <T> StateWriter map(Map<String, T> values, BiConsumer<StateWriter, T> write) {
    return list(
        values.entrySet(), (out, entry) -> write.accept(text(entry.getKey()), entry.getValue()));
  }

  /** Compressed, since schemas and paths repeat themselves; the checksum also exposes damage. */
  public byte[] toBytes() {
    if (noise != null) {
      return new Packing(bytes.toByteArray(), noise.toBytes()).toBytes();
    }
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream out = new DeflaterOutputStream(packed)) {
      bytes.writeTo(out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return packed.toByteArray();
  }
}
