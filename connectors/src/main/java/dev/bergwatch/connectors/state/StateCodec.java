package dev.bergwatch.connectors.state;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The stored form of a value. To change it, add a decoder and keep the others.
 *
 * @param what names the value in an error
 * @param encoder writes the latest format
 * @param decoders one for each format, from format 1 on
 */
public record StateCodec<T>(String what, Encoder<T> encoder, List<Decoder<T>> decoders) {
  /** From a value to its bytes. */
  public interface Encoder<T> {
    byte[] encode(T value) throws IOException;
  }

  /** From the bytes of one format to the value. */
  public interface Decoder<T> {
    T decode(byte[] bytes) throws IOException;
  }

  /**
   * For a value that is made of {@link StateWriter}'s primitives. The reader is that of format 1.
   */
  public static <T> StateCodec<T> of(
      String what, BiConsumer<T, StateWriter> write, Function<StateReader, T> read) {
    return new StateCodec<>(
        what,
        value -> {
          StateWriter out = new StateWriter();
          write.accept(value, out);
          return out.toBytes();
        },
        List.of(bytes -> StateReader.read(bytes, what, read)));
  }

  /** With one more format, which is the one that the encoder writes. */
  public StateCodec<T> withNextFormat(Function<StateReader, T> read) {
    List<Decoder<T>> all = new ArrayList<>(decoders);
    all.add(bytes -> StateReader.read(bytes, what, read));
    return new StateCodec<>(what, encoder, all);
  }

  /** With one more format, which is {@linkplain StateWriter#packed packed}. */
  public StateCodec<T> withPackedFormat(
      BiConsumer<T, StateWriter> write, Function<StateReader, T> read) {
    List<Decoder<T>> all = new ArrayList<>(decoders);
    all.add(bytes -> StateReader.readPacked(bytes, what, read));
    return new StateCodec<>(
        what,
        value -> {
          StateWriter out = StateWriter.packed();
          write.accept(value, out);
          return out.toBytes();
        },
        all);
  }

  /** Encodes each instance once, for values that most checkpoints store again unchanged. */
  public StateCodec<T> caching(Function<T, AtomicReference<byte @Nullable []>> cacheOf) {
    return new StateCodec<>(
        what,
        value -> {
          byte[] cached = cacheOf.apply(value).get();
          byte[] bytes = cached == null ? encode(value) : cached;
          cacheOf.apply(value).set(bytes);
          return bytes;
        },
        decoders);
  }

  /** For values that are held as the bytes of the latest format. Earlier ones are converted. */
  public StateCodec<byte[]> encoded() {
    List<Decoder<byte[]>> all = new ArrayList<>();
    decoders.subList(0, version() - 1).forEach(old -> all.add(bytes -> encode(old.decode(bytes))));
    all.add(bytes -> bytes);
    return new StateCodec<>(what, bytes -> bytes, all);
  }

  public int version() {
    return decoders.size();
  }

  public byte[] encode(T value) throws IOException {
    return encoder.encode(value);
  }

  public T decode(int version, byte[] bytes) throws IOException {
    StateReader.requireVersion(version, version(), what);
    return decoders.get(version - 1).decode(bytes);
  }
}
