package dev.bergwatch.connectors.state;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.zip.CRC32;
import java.util.zip.DataFormatException;
import java.util.zip.Deflater;
import java.util.zip.Inflater;

/**
 * The two parts of a packed value. Stored, they are the words as a raw deflate stream, the noise as
 * it is, and a CRC-32 of both. Among the words, noise would grow and spoil their codes.
 *
 * @param words numbers and texts
 * @param noise ids and hashes, eight bytes at a time
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and a copy would cost every checkpoint.
record Packing(byte[] words, byte[] noise) {
  private static final int CHUNK_BYTES = 1024;

  /**
   * What most tables have in common, since one table's value is too short to repeat itself. Frozen:
   * stored values refer to it by offset. Near its end a reference is cheapest.
   */
  static final byte[] DICTIONARY =
      String.join(
              "",
              "commit.retry.num-retries commit.manifest.target-size-bytes gc.enabled",
              "history.expire.max-snapshot-age-ms history.expire.min-snapshots-to-keep",
              "write.metadata.delete-after-commit.enabled write.metadata.previous-versions-max",
              "write.metadata.metrics.default write.object-storage.enabled write.data.path",
              "write.target-file-size-bytes write.distribution-mode write.upsert.enabled",
              "write.delete.mode write.update.mode write.merge.mode merge-on-read copy-on-write",
              "schema.name-mapping.default created-at comment owner snappy gzip true false",
              "REWRITE_DATA_FILES REWRITE_MANIFESTS EXPIRE_SNAPSHOTS PARTITION TABLE .stats",
              "abfss://.dfs.core.windows.net/ hdfs://gs://file:/s3a://",
              "_timestamp _date _time _name _type _code _status _count _amount created_at updated_at",
              "{\"type\":\"map\",\"key-id\":,\"key\":\"string\",\"value-id\":,\"value\":\"string\",",
              "\"value-required\":false}},{\"type\":\"list\",\"element-id\":,\"element\":\"string\",",
              "\"element-required\":false}},\"identifier-field-ids\":[,\"doc\":\"",
              "\"direction\":\"asc\",\"null-order\":\"nulls-first\"desc\"nulls-last\"",
              "\"bucket[\"truncate[\"month\"hour\"year\"",
              "{\"name\":\"\",\"transform\":\"identity\",\"source-id\":,\"field-id\":1001}",
              "write.format.default parquet write.parquet.compression-codec\377zstd\377",
              "null/null/null\377main\377/metadata/snap-\372-1-\375.avro\377",
              "\"decimal(38, 10)\"},\"decimal(18, 2)\"},",
              "{\"spec-id\":0,\"fields\":[{\"name\":\"_day\",\"transform\":\"day\",\"source-id\":",
              ",\"field-id\":1000}]}\377{\"order-id\":0,\"fields\":[]}\377",
              "s3://warehouse/.db/metadata/00000-\375.metadata.json\377")
          .getBytes(StandardCharsets.ISO_8859_1);

  byte[] toBytes() {
    ByteArrayOutputStream out = new ByteArrayOutputStream(CHUNK_BYTES + noise.length);
    byte[] chunk = new byte[CHUNK_BYTES];
    Deflater deflater = new Deflater(Deflater.DEFAULT_COMPRESSION, true);
    try {
      deflater.setDictionary(DICTIONARY);
      deflater.setInput(words);
      deflater.finish();
      while (!deflater.finished()) {
        out.write(chunk, 0, deflater.deflate(chunk));
      }
    } finally {
      deflater.end();
    }
    out.writeBytes(noise);
    out.writeBytes(new byte[Integer.BYTES]);
    byte[] bytes = out.toByteArray();
    ByteBuffer.wrap(bytes).putInt(bytes.length - Integer.BYTES, checksum(bytes));
    return bytes;
  }

  static Packing of(byte[] bytes) throws IOException {
    int end = bytes.length - Integer.BYTES;
    if (end < 0 || ByteBuffer.wrap(bytes).getInt(end) != checksum(bytes)) {
      throw new IOException("its checksum is wrong");
    }
    ByteBuffer rest = ByteBuffer.wrap(bytes, 0, end);
    ByteArrayOutputStream words = new ByteArrayOutputStream(CHUNK_BYTES);
    byte[] chunk = new byte[CHUNK_BYTES];
    Inflater inflater = new Inflater(true);
    try {
      inflater.setDictionary(DICTIONARY);
      inflater.setInput(rest);
      while (!inflater.finished()) {
        int length = inflater.inflate(chunk);
        if (length == 0 && !inflater.finished()) {
          throw new IOException("it is cut short");
        }
        words.write(chunk, 0, length);
      }
    } catch (DataFormatException e) {
      throw new IOException(e);
    } finally {
      inflater.end();
    }
    byte[] noise = new byte[rest.remaining()];
    rest.get(noise);
    return new Packing(words.toByteArray(), noise);
  }

  private static int checksum(byte[] bytes) {
    CRC32 crc = new CRC32();
    crc.update(bytes, 0, bytes.length - Integer.BYTES);
    return (int) crc.getValue();
  }
}
