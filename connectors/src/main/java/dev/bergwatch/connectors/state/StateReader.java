package dev.bergwatch.connectors.state;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.zip.InflaterInputStream;
import org.jspecify.annotations.Nullable;

/** Reads what {@link StateWriter} wrote, in the same order. */
public final class StateReader {
  private final ByteBuffer bytes;

  /** Null unless the value is packed. */
  private final @Nullable ByteBuffer noise;

  private StateReader(ByteBuffer bytes, @Nullable ByteBuffer noise) {
    this.bytes = bytes;
    this.noise = noise;
  }

  /**
   * Reads one whole value.
   *
   * @param what names the value in an error
   * @throws IOException if the bytes are damaged, or more than the value
   */
  public static <T> T read(byte[] packed, String what, Function<StateReader, T> read)
      throws IOException {
    try (InputStream in = new InflaterInputStream(new ByteArrayInputStream(packed))) {
      return new StateReader(ByteBuffer.wrap(in.readAllBytes()), null).whole(read);
    } catch (IOException | RuntimeException e) {
      throw damaged(what, e);
    }
  }

  /** As {@link #read}, for what a {@link StateWriter#packed} writer wrote. */
  public static <T> T readPacked(byte[] bytes, String what, Function<StateReader, T> read)
      throws IOException {
    try {
      Packing parts = Packing.of(bytes);
      return new StateReader(ByteBuffer.wrap(parts.words()), ByteBuffer.wrap(parts.noise()))
          .whole(read);
    } catch (IOException | RuntimeException e) {
      throw damaged(what, e);
    }
  }

  private <T> T whole(Function<StateReader, T> read) throws IOException {
    T value = read.apply(this);
    int left = bytes.remaining() + (noise == null ? 0 : noise.remaining());
    if (left > 0) {
      throw new IOException(left + " bytes are left over");
    }
    return value;
  }

  private static IOException damaged(String what, Exception cause) {
    return new IOException("The stored " + what + " is damaged: " + cause, cause);
  }

  /** Refuses state from a later release, which this one would misread. */
  public static void requireVersion(int version, int latest, String what) throws IOException {
    if (version < 1 || version > latest) {
      throw new IOException(
          "The stored %s has format %d, and this release reads 1 to %d. Use the release that wrote it, or a later one."
              .formatted(what, version, latest));
    }
  }

  public long number() {
    long zigzag = 0;
    for (int shift = 0; ; shift += 7) {
      byte next = bytes.get();
      zigzag |= (long) (next & 0x7f) << shift;
      if (next >= 0) {
        return (zigzag >>> 1) ^ -(zigzag & 1);
      }
    }
  }

  public int integer() {
    return Math.toIntExact(number());
  }

  public long bits() {
    return (noise == null ? bytes : noise).getLong();
  }

  public boolean flag() {
    return number() != 0;
  }

  public String text() {
    if (noise != null) {
      return PackedText.read(bytes, noise);
    }
    byte[] utf8 = new byte[integer()];
    bytes.get(utf8);
    return new String(utf8, StandardCharsets.UTF_8);
  }

  public String schema() {
    return noise == null ? text() : PackedSchema.read(this);
  }

  public @Nullable String optionalText() {
    return optional(StateReader::text);
  }

  public <E extends Enum<E>> E constant(Class<E> type) {
    return Enum.valueOf(type, text());
  }

  public <T> @Nullable T optional(Function<StateReader, T> read) {
    return flag() ? read.apply(this) : null;
  }

  public <T> List<T> list(Function<StateReader, T> read) {
    List<T> values = new ArrayList<>();
    for (int left = integer(); left > 0; left--) {
      values.add(read.apply(this));
    }
    return List.copyOf(values);
  }

  /** Sorted by key. */
  public <T> Map<String, T> map(Function<StateReader, T> read) {
    Map<String, T> values = new TreeMap<>();
    for (int left = integer(); left > 0; left--) {
      values.put(text(), read.apply(this));
    }
    return Collections.unmodifiableMap(values);
  }
}
