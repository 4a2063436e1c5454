package dev.bergwatch.connectors.manifest;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.zip.CRC32;
import java.util.zip.DataFormatException;
import java.util.zip.Inflater;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.jspecify.annotations.Nullable;
import org.tukaani.xz.BasicArrayCache;
import org.tukaani.xz.XZInputStream;
import org.xerial.snappy.Snappy;

/**
 * Avro's block codecs. Avro's own classes inflate without a limit, so a small file could fill the
 * heap.
 */
enum Codec {
  NULL,
  DEFLATE,
  SNAPPY,
  ZSTANDARD,
  BZIP2,
  XZ;

  /** A little more than the 64,000 bytes at which Java writers end a block. */
  private static final int USUAL_BLOCK = 72 << 10;

  /** Up to here a block's buffer is doubled. The last doubling would need twice the room. */
  static final int MAX_GROWN_BYTES = 64 << 20;

  /** What xz needs at its highest level. */
  private static final int MAX_XZ_KB = 65 << 10;

  private interface Source {
    int read(byte[] into, int offset, int length) throws IOException;
  }

  private interface Decompressor {
    InputStream over(InputStream stored) throws IOException;
  }

  static Codec named(String name) throws IOException {
    for (Codec codec : values()) {
      if (codec.name().equalsIgnoreCase(name)) {
        return codec;
      }
    }
    throw new IOException(
        "its Avro codec is not one of null, deflate, snappy, zstandard, bzip2 and xz");
  }

  /** Returns null if the block inflates to more than {@code limit} bytes. */
  @Nullable Block inflate(byte[] stored, long records, int limit) throws IOException {
    return switch (this) {
      case NULL -> new Block(stored, stored.length, records);
      case DEFLATE -> deflate(stored, records, limit);
      case SNAPPY -> snappy(stored, records, limit);
      case ZSTANDARD -> stream(ZstdInputStreamNoFinalizer::new, stored, records, limit);
      case BZIP2 -> stream(in -> new BZip2CompressorInputStream(in, true), stored, records, limit);
      case XZ ->
          stream(
              in -> new XZInputStream(in, MAX_XZ_KB, BasicArrayCache.getInstance()),
              stored,
              records,
              limit);
    };
  }

  private static @Nullable Block stream(
      Decompressor decompressor, byte[] stored, long records, int limit) throws IOException {
    try (InputStream in = decompressor.over(new ByteArrayInputStream(stored))) {
      return drain(in::read, stored.length, records, limit);
    }
  }

  private static @Nullable Block deflate(byte[] stored, long records, int limit)
      throws IOException {
    Inflater inflater = new Inflater(true);
    inflater.setInput(stored);
    Source source =
        (into, offset, length) -> {
          try {
            int count = inflater.inflate(into, offset, length);
            return count == 0 ? -1 : count;
          } catch (DataFormatException e) {
            throw new IOException(e.getMessage(), e);
          }
        };
    try {
      return drain(source, stored.length, records, limit);
    } finally {
      inflater.end();
    }
  }

  private static @Nullable Block snappy(byte[] stored, long records, int limit) throws IOException {
    int length = stored.length - Integer.BYTES;
    if (length < 0 || !Snappy.isValidCompressedBuffer(stored, 0, length)) {
      throw new IOException("a block is not valid Snappy");
    }
    int size = Snappy.uncompressedLength(stored, 0, length);
    if (size < 0 || size > limit) {
      return null;
    }
    byte[] data = new byte[size];
    Snappy.uncompress(stored, 0, length, data, 0);
    CRC32 checksum = new CRC32();
    checksum.update(data);
    if ((int) checksum.getValue() != ByteBuffer.wrap(stored).getInt(length)) {
      throw new IOException("a block fails its checksum");
    }
    return new Block(data, size, records);
  }

  private static @Nullable Block drain(Source source, int storedLength, long records, int limit)
      throws IOException {
    int usual = (int) Math.min(USUAL_BLOCK, 1024 + 16L * storedLength);
    byte[] data = new byte[limit > MAX_GROWN_BYTES ? limit + 1 : usual];
    int length = 0;
    for (int count; (count = source.read(data, length, data.length - length)) >= 0; ) {
      length += count;
      if (length > limit) {
        return null;
      } else if (length == data.length) {
        data = Arrays.copyOf(data, (int) Math.min(2L * length, limit + 1L));
      }
    }
    return new Block(data, length, records);
  }
}
