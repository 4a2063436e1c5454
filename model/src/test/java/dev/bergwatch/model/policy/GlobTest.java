package dev.bergwatch.model.policy;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GlobTest {
  @ParameterizedTest
  @CsvSource({
    "lake.sales.*, lake.sales.eu.orders, true",
    "lake.sales.*, lake.sales_old.orders, false",
    "*__dbt_tmp, lake.sales.orders__dbt_tmp, true",
    "*__dbt_tmp, lake.sales.orders__dbt_tmp2, false",
    "lake.s.t?, lake.s.t1, true",
    "lake.s.t?, lake.s.t, false",
    "lake.s.t, lakeXsXt, false",
    "lake.s.T, lake.s.t, false",
    "lake.s.[a]+, lake.s.[a]+, true"
  })
  void matchesWholeNames(String pattern, String name, boolean matches) {
    assertThat(new Glob(pattern).matches(name)).isEqualTo(matches);
  }

  @Test
  void agreesWithARegularExpressionAndNeverPrunesAMatch() {
    Random random = new Random(1);
    for (int round = 0; round < 20_000; round++) {
      Glob glob = new Glob(text(random, "ab.*?"));
      String name = text(random, "ab.");
      Matcher oracle =
          Pattern.compile(glob.pattern().replace(".", "\\.").replace("?", ".").replace("*", ".*"))
              .matcher(name);
      boolean matches = oracle.matches();
      assertThat(glob.matches(name)).as("%s on %s", glob, name).isEqualTo(matches);
      for (int length = 0; matches && length <= name.length(); length++) {
        assertThat(glob.mayMatchUnder(name.substring(0, length)))
            .as("%s on %s", glob, name)
            .isTrue();
      }
    }
  }

  @Test
  void prunesNamespacesThatCannotMatch() {
    assertThat(new Glob("lake.sales.*").mayMatchUnder("lake.hr.")).isFalse();
    assertThat(new Glob("lake.sales.orders").mayMatchUnder("lake.sales.orders.")).isFalse();
  }

  @Test
  void manyStarsDoNotBacktrackForever() {
    assertThat(new Glob("*a".repeat(50) + "b").matches("a".repeat(5000))).isFalse();
  }

  private static String text(Random random, String alphabet) {
    StringBuilder text = new StringBuilder();
    random
        .ints(random.nextInt(7), 0, alphabet.length())
        .forEach(i -> text.append(alphabet.charAt(i)));
    return text.toString();
  }
}
