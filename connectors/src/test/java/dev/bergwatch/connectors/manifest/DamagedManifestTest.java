package dev.bergwatch.connectors.manifest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bergwatch.connectors.concurrent.MemoryBudget;
import dev.bergwatch.connectors.storage.LostFileException;
import dev.bergwatch.connectors.storage.ParseMemory;
import dev.bergwatch.connectors.storage.Storage;
import dev.bergwatch.connectors.testing.Lake;
import dev.bergwatch.connectors.testing.TestTable;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.Encoder;
import org.apache.avro.io.EncoderFactory;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.inmemory.InMemoryFileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.SeekableInputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What is wrong with a file is a lost file; what goes wrong on the way to it never is. */
class DamagedManifestTest {
  private static final int SYNC_BYTES = 16;

  private final Storage storage = Storage.over(() -> null);
  private TestTable orders;
  private ListedManifest manifest;
  private Path file;

  @BeforeEach
  void writeAManifestOfSeveralBlocks(@TempDir Path folder) throws IOException {
    orders = Lake.hadoop(folder).create("db.orders");
    orders.append(40);
    String path = orders.table().currentSnapshot().allManifests(storage.io()).get(0).path();
    new AvroRewrite(path).encoding("deflate", 1000).write();
    file = TestTable.local(path);
    manifest = listed(path, Files.size(file), 40);
  }

  @Test
  void aLargeBlockIsHeldAgainstTheMemoryBudgetUntilItIsRead() {
    orders.append(30_000);
    String path = orders.table().currentSnapshot().allManifests(storage.io()).get(0).path();
    new AvroRewrite(path).encoding("deflate", 64 << 20).write();
    MemoryBudget budget = new MemoryBudget(8 << 20);
    Storage charged = ParseMemory.charging(budget.lease(), 0, () -> Storage.over(() -> null));
    long allOfIt = budget.capacity() / 4 * 3;
    try (ManifestReader reader = ManifestReader.open(charged, listed(path, 0, 30_000))) {
      assertThat(reader.next()).isTrue();
      assertThat(budget.lease().tryReserve(allOfIt)).isFalse();
    }
    assertThat(budget.lease().tryReserve(allOfIt)).isTrue();
  }

  @Test
  void aManifestThatIsGoneIsLost() throws IOException {
    Files.delete(file);

    assertLost("does not exist");
  }

  @Test
  void aManifestThatIsCutAnywhereIsLost() throws IOException {
    byte[] whole = Files.readAllBytes(file);
    List<Integer> boundaries = blockEnds(whole);
    assertThat(boundaries).hasSizeGreaterThan(4);
    Set<Integer> cuts = new HashSet<>(boundaries.subList(0, boundaries.size() - 1));
    IntStream.iterate(0, at -> at < whole.length, at -> at + 37).forEach(cuts::add);

    for (int cut : cuts) {
      Files.write(file, Arrays.copyOf(whole, cut));
      assertLost("cut short");
    }
  }

  @Test
  void aWrongLengthOrAWrongCountAloneIsTolerated() {
    assertThat(count(storage, listed(manifest.path(), manifest.length() + 9, 40))).isEqualTo(40);
    assertThat(count(storage, listed(manifest.path(), manifest.length(), 41))).isEqualTo(40);
  }

  @Test
  void aListThatIsCutAfterItsHeaderIsLost() throws IOException {
    Snapshot snapshot = orders.table().currentSnapshot();
    Path list = TestTable.local(snapshot.manifestListLocation());
    byte[] whole = Files.readAllBytes(list);
    Files.write(list, Arrays.copyOf(whole, blockEnds(whole).get(0)));

    assertThatThrownBy(() -> new ManifestLists(storage).of(snapshot))
        .isInstanceOf(LostFileException.class)
        .hasMessageContaining("cut short");
  }

  @ParameterizedTest
  @ValueSource(strings = {"null", "deflate", "snappy", "zstandard"})
  void aFlippedByteIsEitherHarmlessOrALostFile(String codec) throws IOException {
    new AvroRewrite(manifest.path()).encoding(codec, 1000).write();
    byte[] whole = Files.readAllBytes(file);
    Random random = new Random(1);
    int lost = 0;
    for (int i = 0; i < 150; i++) {
      byte[] damaged = whole.clone();
      damaged[random.nextInt(damaged.length)] ^= (byte) (1 + random.nextInt(255));
      Files.write(file, damaged);
      try {
        assertThat(count(storage, manifest)).isEqualTo(40);
      } catch (LostFileException e) {
        lost++;
      }
    }
    assertThat(lost).isPositive();
  }

  @Test
  void anEncryptedManifestSaysWhatToDo() throws IOException {
    Files.writeString(file, "AGS1 and cipher text");

    assertLost("it is encrypted; set watch.files to none");
  }

  @Test
  void sizesOverTheLimitsAreRefusedBeforeTheyAreRead() throws IOException {
    byte[] whole = Files.readAllBytes(file);

    Files.write(file, withNumbers(Arrays.copyOf(whole, 4), 1, AvroFile.MAX_HEADER_BYTES + 1));
    assertLost("header is over the limit of 16 MB");

    byte[] header = Arrays.copyOf(whole, blockEnds(whole).get(0));
    Files.write(file, withNumbers(header, 1, AvroFile.MAX_BLOCK_BYTES + 1));
    assertLost("block is over the limit of 128 MB");
  }

  @Test
  void aSmallBlockThatInflatesPastTheLimitIsRefused() throws IOException {
    var schema = org.apache.avro.SchemaBuilder.record("entry").fields().endRecord();
    try (var out = new DataFileWriter<>(new GenericDatumWriter<>(schema))) {
      out.setCodec(CodecFactory.zstandardCodec(1)).create(schema, file.toFile());
      out.appendEncoded(ByteBuffer.allocate(AvroFile.MAX_BLOCK_BYTES + 1));
    }

    assertLost("block is over the limit of 128 MB");
  }

  @Test
  void aSchemaThatHoldsItselfIsRefused() throws IOException {
    var schema =
        org.apache.avro.SchemaBuilder.record("e")
            .fields()
            .name("more")
            .type("e")
            .noDefault()
            .endRecord();
    new DataFileWriter<>(new GenericDatumWriter<>(schema)).create(schema, file.toFile()).close();

    assertLost("over the limit of 32 levels");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aConnectionThatFailsOrEndsEarlyIsNotALostFile(boolean timesOut) throws IOException {
    byte[] whole = Files.readAllBytes(file);
    for (int served : List.of(100, blockEnds(whole).get(2), whole.length - 1)) {
      Storage flaky = Storage.over(() -> new Flaky(whole, served, timesOut));

      assertThatThrownBy(() -> count(flaky, listed("s3://lake/m.avro", whole.length, 40)))
          .isInstanceOf(UncheckedIOException.class);
    }
  }

  private void assertLost(String message) {
    assertThatThrownBy(() -> count(storage, manifest))
        .isInstanceOf(LostFileException.class)
        .hasMessageContaining(message);
  }

  private static int count(Storage storage, ListedManifest manifest) {
    int entries = 0;
    try (ManifestReader reader = ManifestReader.open(storage, manifest)) {
      while (reader.next()) {
        entries++;
      }
    }
    return entries;
  }

  private static ListedManifest listed(String path, long length, int files) {
    return new ListedManifest(
        path, length, 0, false, 1, 1, 1L, files, 0, 0, null, null, null, null, List.of());
  }

  /** The end of the header, and of each block. */
  private static List<Integer> blockEnds(byte[] avro) {
    return IntStream.rangeClosed(SYNC_BYTES, avro.length)
        .filter(
            end ->
                Arrays.equals(
                    avro, end - SYNC_BYTES, end, avro, avro.length - SYNC_BYTES, avro.length))
        .boxed()
        .toList();
  }

  private static byte[] withNumbers(byte[] start, long... numbers) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    bytes.write(start);
    Encoder encoder = EncoderFactory.get().directBinaryEncoder(bytes, null);
    for (long number : numbers) {
      encoder.writeLong(number);
    }
    return bytes.toByteArray();
  }

  /** Storage that has the whole file, and serves only its start. */
  private static final class Flaky extends InMemoryFileIO implements InputFile {
    private final byte[] content;
    private final int served;
    private final boolean timesOut;

    Flaky(byte[] content, int served, boolean timesOut) {
      this.content = content;
      this.served = served;
      this.timesOut = timesOut;
    }

    @Override
    public InputFile newInputFile(String path) {
      return this;
    }

    @Override
    public long getLength() {
      return content.length;
    }

    @Override
    public String location() {
      return "s3://lake/m.avro";
    }

    @Override
    public boolean exists() {
      return true;
    }

    @Override
    public SeekableInputStream newStream() {
      return new SeekableInputStream() {
        private int position;

        @Override
        public int read() throws IOException {
          if (position == served && timesOut) {
            throw new SocketTimeoutException("Read timed out");
          }
          return position == served ? -1 : content[position++] & 0xff;
        }

        @Override
        public long getPos() {
          return position;
        }

        @Override
        public void seek(long to) {
          throw new UnsupportedOperationException();
        }
      };
    }
  }
}
