package dev.bergwatch.connectors.parquet;

import static java.util.Objects.requireNonNull;

import dev.bergwatch.connectors.storage.LostFileException;
import dev.bergwatch.connectors.storage.Storage;
import dev.bergwatch.model.policy.Masking;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.io.InputFile;

/**
 * An open Parquet file. Opening reads the footer and nothing else. Bytes that make no sense give an
 * {@link UnreadableParquetException}; the storage's own failures pass through. Not thread-safe.
 */
public final class ParquetFile implements AutoCloseable {
  private final RangeReader file;
  private final FooterDecoder decoder;

  private ParquetFile(RangeReader file, FooterDecoder decoder) {
    this.file = file;
    this.decoder = decoder;
  }

  /** Nothing that the masking withholds can be had from the result. */
  public static ParquetFile open(InputFile input, Masking masking) {
    RangeReader file = new RangeReader(input);
    try {
      return new ParquetFile(file, FooterDecoder.read(file, masking));
    } catch (RuntimeException e) {
      file.close();
      throw e;
    }
  }

  /**
   * As {@link #open(InputFile, Masking)}.
   *
   * @throws LostFileException if there is no such file
   */
  public static ParquetFile open(Storage storage, String path, Masking masking) {
    InputFile input = storage.inputFile(path);
    // Each object store has its own exception for absence. The answer is kept for the length.
    if (storage.isRemote(path) && !input.exists()) {
      throw storage.missing(path, null);
    }
    try {
      return open(input, masking);
    } catch (NotFoundException e) {
      throw storage.missing(path, e);
    }
  }

  public Footer footer() {
    return decoder.footer();
  }

  public List<Page> pages(Chunk chunk) {
    if (decoder.isEncrypted(chunk)) {
      throw new UnreadableParquetException(
          UnreadableParquetException.ENCRYPTED, "column " + chunk.column() + " is encrypted");
    }
    return new PageHeaders(file).list(chunk);
  }

  /** Whether masking forbids {@link #values} and {@link #bytes} for the chunk. */
  public boolean withholds(Chunk chunk) {
    FileSchema.Column column = decoder.column(chunk);
    return column == null || column.field().withheld();
  }

  /** The page as it is stored: its header, then its body, still compressed. */
  public byte[] bytes(Chunk chunk, Page page) {
    if (withholds(chunk)) {
      throw new IllegalArgumentException("The values of " + chunk.column() + " are withheld");
    }
    return file.read(page.range());
  }

  /** The first entries of one of the chunk's {@link #pages}. */
  public List<PageValue> values(Chunk chunk, List<Page> pages, int number, long limit) {
    byte[] page = bytes(chunk, pages.get(number));
    byte[] dictionary = pages.get(0).holdsData() ? null : bytes(chunk, pages.get(0));
    try {
      return new PageDecoder(requireNonNull(decoder.column(chunk)).descriptor(), chunk.codec())
          .decode(page, dictionary, limit);
    } catch (IOException | RuntimeException e) {
      throw new UnreadableParquetException(
          "page_unreadable",
          "page %d (%s) cannot be decoded: %s".formatted(number, chunk.codec(), e.getMessage()),
          e);
    }
  }

  /** The faults that show without reading any more of the file. */
  public List<ParquetFault> checkFooter() {
    return FooterChecks.run(decoder);
  }

  /** Also reads the page headers and indexes of the chunks, and each page that has a checksum. */
  public List<ParquetFault> validate(List<Chunk> chunks, Consumer<Chunk> progress) {
    List<ParquetFault> faults = new ArrayList<>();
    byte[] magic = file.read(new ByteRange(0, FooterDecoder.MAGIC_BYTES));
    if (!new String(magic, StandardCharsets.ISO_8859_1).equals(FooterDecoder.MAGIC)) {
      faults.add(ParquetFault.inFile("bad_magic", "the file does not start with PAR1"));
    }
    faults.addAll(checkFooter());
    for (Chunk chunk : chunks) {
      progress.accept(chunk);
      if (FooterChecks.body(footer()).contains(chunk.range()) && !decoder.isEncrypted(chunk)) {
        faults.addAll(PageChecks.run(file, chunk));
      }
    }
    return faults;
  }

  @Override
  public void close() {
    file.close();
  }
}
