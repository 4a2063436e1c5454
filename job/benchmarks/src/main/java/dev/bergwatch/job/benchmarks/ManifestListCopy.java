package dev.bergwatch.job.benchmarks;

import java.io.IOException;
import java.nio.file.Path;
import java.util.function.LongUnaryOperator;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;

/** A manifest list under other snapshot ids. Iceberg's own writer of these files is not public. */
final class ManifestListCopy {
  private static final String ADDED_BY = "added_snapshot_id";

  private ManifestListCopy() {}

  static void write(Path from, Path to, LongUnaryOperator snapshotIds) throws IOException {
    try (var reader = new DataFileReader<GenericRecord>(from.toFile(), new GenericDatumReader<>());
        var writer = new DataFileWriter<GenericRecord>(new GenericDatumWriter<>())) {
      for (String key : reader.getMetaKeys()) {
        if (key.endsWith("snapshot-id")) {
          writer.setMeta(key, snapshotIds.applyAsLong(reader.getMetaLong(key)));
        } else if (!DataFileWriter.isReservedMeta(key)) {
          writer.setMeta(key, reader.getMeta(key));
        }
      }
      writer.setCodec(CodecFactory.deflateCodec(CodecFactory.DEFAULT_DEFLATE_LEVEL));
      writer.create(reader.getSchema(), to.toFile());
      for (GenericRecord manifest : reader) {
        manifest.put(ADDED_BY, snapshotIds.applyAsLong((Long) manifest.get(ADDED_BY)));
        writer.append(manifest);
      }
    }
  }
}
