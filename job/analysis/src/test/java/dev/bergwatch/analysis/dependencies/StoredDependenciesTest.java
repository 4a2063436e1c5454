package dev.bergwatch.analysis.dependencies;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bergwatch.connectors.state.StateCodec;
import dev.bergwatch.model.event.Alert;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The files are never written again. */
class StoredDependenciesTest {
  @Test
  void aReaderOfFormat1() throws IOException {
    Reader reader = frozen(Reader.CODEC, "reader-v1.bin");

    assertThat(reader)
        .extracting(Reader::id, Reader::name, Reader::view, Reader::inputs, Reader::properties)
        .containsExactly(
            "id", "lake.sales.big", true, List.of("lake.sales.orders"), Map.of("team", "finance"));
    assertThat(reader.readsColumn("lake.sales.orders", "amount")).isTrue();
  }

  @Test
  void aNameOfFormat1() throws IOException {
    NameHistory name = frozen(NameHistory.CODEC, "name-v1.bin");

    assertThat(name.name()).isEqualTo("lake.sales.orders");
    assertThat(name.lostColumns()).isEqualTo(Map.of("amount", "amount was dropped"));
    assertThat(name.departure()).isEqualTo("it was dropped");
    assertThat(name.changedMs()).isEqualTo(2_000);
    assertThat(name.raised().decode().data(Alert.class).message()).isEqualTo("A view is broken");
    assertThat(name.told()).containsExactly("lake.sales.big");
  }

  private <T> T frozen(StateCodec<T> codec, String file) throws IOException {
    try (InputStream in = getClass().getResourceAsStream("/state/dependencies/" + file)) {
      return codec.decode(1, in.readAllBytes());
    }
  }
}
