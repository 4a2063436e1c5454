package dev.bergwatch.connectors.metadata;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.zip.GZIPInputStream;
import org.apache.commons.compress.compressors.CompressorException;
import org.apache.commons.compress.compressors.CompressorStreamFactory;
import org.jspecify.annotations.Nullable;

/**
 * Decompresses a metadata file by its first bytes, since writers disagree about the names. Java
 * writes gzip, iceberg-go also Zstandard, and ClickHouse also xz, bzip2, LZ4 and deflate.
 */
public final class MetadataCodecs {
  /** What xz needs at its highest level. */
  private static final int MAX_DICTIONARY_KB = 65 << 10;

  private MetadataCodecs() {}

  /** Null for plain text, and for bytes that no codec claims. */
  public static @Nullable InputStream decompress(byte[] stored) throws IOException {
    if (stored.length == 0 || stored[0] == '{') {
      return null;
    }
    InputStream in = new ByteArrayInputStream(stored);
    String codec;
    try {
      codec = CompressorStreamFactory.detect(in);
    } catch (CompressorException none) {
      return null;
    }
    return codec.equals(CompressorStreamFactory.GZIP)
        ? new GZIPInputStream(in, 1 << 16)
        : new CompressorStreamFactory(true, MAX_DICTIONARY_KB)
            .createCompressorInputStream(codec, in);
  }
}
