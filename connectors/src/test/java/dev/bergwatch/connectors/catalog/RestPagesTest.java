package dev.bergwatch.connectors.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class RestPagesTest {
  private int requests;

  private record Page(List<Integer> names, @Nullable String token) {}

  @Test
  void anEmptyTokenEndsTheListing() {
    assertThat(read(n -> new Page(List.of(n), n == 0 ? "next" : ""))).containsExactly(0, 1);
  }

  @Test
  void aTokenMayRepeatWhileItBringsNewNames() {
    assertThat(read(n -> new Page(List.of(n), n < 4 ? "cursor" : null)))
        .containsExactly(0, 1, 2, 3, 4);
  }

  @Test
  void emptyPagesDoNotHideTheNamesAfterThem() {
    assertThat(read(n -> n < 150 ? new Page(List.of(), "t" + n) : new Page(List.of(n), null)))
        .containsExactly(150);
  }

  @Test
  void theSameTokenWithTheSameNamesEnds() {
    assertThat(incomplete(n -> new Page(List.of(7), "again"))).isEqualTo(List.of(7));
    assertThat(requests).isEqualTo(2);
  }

  @Test
  void aCycleOfTokensEnds() {
    assertThat(incomplete(n -> new Page(List.of(n % 3), "t" + n % 3))).isEqualTo(List.of(0, 1, 2));
    assertThat(requests).isEqualTo(4);
  }

  @Test
  void freshTokensWithTheSameNamesEnd() {
    assertThat(incomplete(n -> new Page(List.of(7), "t" + n))).isEqualTo(List.of(7));
    assertThat(requests).isEqualTo(4);
  }

  @Test
  void freshTokensWithNoNamesEnd() {
    assertThat(incomplete(n -> new Page(List.of(), "t" + n))).isEmpty();
    assertThat(requests).isEqualTo(200);
  }

  @Test
  void endlessNewNamesEnd() {
    assertThat(incomplete(n -> new Page(List.of(n), "t" + n))).hasSize(10_000);
    assertThat(
            incomplete(
                n -> new Page(IntStream.range(n * 1000, n * 1000 + 1000).boxed().toList(), "t")))
        .hasSize(250_000);
  }

  private List<?> incomplete(IntFunction<Page> server) {
    return catchThrowableOfType(RestPages.Incomplete.class, () -> read(server)).names();
  }

  private List<Integer> read(IntFunction<Page> server) {
    requests = 0;
    return RestPages.readAll(token -> server.apply(requests++), Page::names, Page::token);
  }
}
