package dev.bergwatch.analysis.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ExcerptTest {
  @Test
  void shortValuesAreWhole() {
    assertThat(Excerpt.of("sales", "salts", 100)).hasToString("sales");
  }

  @Test
  void twoValuesThatDifferNeverReadTheSameAndNoCharacterIsSplit() {
    Random random = new Random(1);
    List<String> letters = List.of("a", "b", "😀", "😁");
    for (int round = 0; round < 2000; round++) {
      String lead = "😀".repeat(random.nextInt(200));
      String trail = "a".repeat(random.nextInt(200));
      String one = lead + letters.get(random.nextInt(4)).repeat(random.nextInt(150)) + trail;
      String other = lead + letters.get(random.nextInt(4)).repeat(random.nextInt(150)) + trail;

      String shown = Excerpt.of(one, other, 100).toString();

      assertThat(shown.equals(Excerpt.of(other, one, 100).toString())).isEqualTo(one.equals(other));
      assertThat(shown.codePoints().count()).isLessThanOrEqualTo(101);
      assertThat(new String(shown.getBytes(UTF_8), UTF_8)).isEqualTo(shown);
    }
  }
}
