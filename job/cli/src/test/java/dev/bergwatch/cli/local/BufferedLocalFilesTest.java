package dev.bergwatch.cli.local;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import org.apache.flink.core.fs.FSDataInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BufferedLocalFilesTest {
  @Test
  void flinkReadsLocalFilesThroughItAndGetsTheSameBytesAfterAnySeek(@TempDir Path folder)
      throws IOException {
    Random random = new Random(1);
    byte[] bytes = new byte[50_000];
    random.nextBytes(bytes);
    var path =
        new org.apache.flink.core.fs.Path(Files.write(folder.resolve("state"), bytes).toUri());

    try (FSDataInputStream in = path.getFileSystem().open(path)) {
      assertThat(in.getClass().getEnclosingClass()).isEqualTo(BufferedLocalFiles.class);
      for (int i = 0; i < 200; i++) {
        int from = random.nextInt(30_000);
        int to = from + 1 + random.nextInt(15_000);
        in.seek(from);
        assertThat((byte) in.read()).isEqualTo(bytes[from]);
        assertThat(in.readNBytes(to - from - 1)).isEqualTo(Arrays.copyOfRange(bytes, from + 1, to));
        assertThat(in.getPos()).isEqualTo(to);
      }
      in.seek(bytes.length);
      assertThat(in.read()).isEqualTo(-1);
      assertThat(in.getPos()).isEqualTo(bytes.length);
    }
  }
}
