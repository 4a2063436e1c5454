package dev.bergwatch.connectors.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** SQL that is mangled, or too large. */
class HostileSqlTest {
  private static final String SECRET = "hush";
  private static final String NUMBER = "8675309";
  private static final List<String> PIECES =
      List.of(
          """
          with c ( k ) as ( select max ( a ) over ( order by b ) from db . t where d in ( 8675309 ,
          'hush' ) ) select * , cast ( c . k as int ) , transform ( e , x -> x [ 8675309.5 ] ) , case
          when f like 'from\thush' then date 'hush' end /*hush*/ from c left anti join u using ( k )
          lateral view explode ( g ) v as w where h > interval 'hush''hush' day union all table v
          """
              .strip()
              .split("[ \n]"));

  @ParameterizedTest
  @ValueSource(longs = {1, 2})
  void noLiteralGetsOutOfShuffledSql(long seed) {
    Random random = new Random(seed);
    // A catalog that confirms everything lets the most through.
    QueryAnalyzer analyzer = new QueryAnalyzer(Map.of(), Set.of("lake"), name -> true);
    int parsed = 0;
    for (int round = 0; round < 300; round++) {
      List<String> pieces = new ArrayList<>(PIECES);
      for (int edits = random.nextInt(3); edits > 0; edits--) {
        int at = random.nextInt(pieces.size());
        switch (random.nextInt(3)) {
          case 0 -> pieces.remove(at);
          case 1 -> pieces.add(at, PIECES.get(random.nextInt(PIECES.size())));
          default -> Collections.swap(pieces, at, random.nextInt(pieces.size()));
        }
      }
      String sql = String.join(" ", pieces);
      String dialect = List.of("spark", "trino", "other").get(random.nextInt(3));

      QueryLineage lineage = analyzer.analyze(Views.query(dialect, sql, "a", "b", "c"));

      parsed += lineage.complete() ? 1 : 0;
      assertThat(lineage + SqlLiterals.masked(sql, dialect)).as(sql).doesNotContain(SECRET, NUMBER);
    }
    assertThat(parsed).isBetween(50, 250);
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2})
  void aStrayCharacterOrACutNeitherThrowsNorUnmasks(long seed) {
    Random random = new Random(seed);
    String strays = "'\"`\\()[];$\0\ud83d";
    for (int round = 0; round < 300; round++) {
      List<String> pieces = new ArrayList<>(PIECES);
      int stray = random.nextInt(strays.length());
      pieces.add(random.nextInt(pieces.size()), strays.substring(stray, stray + 1));
      String whole = String.join(" ", pieces);
      String cut = String.join(" ", PIECES).substring(0, random.nextInt(whole.length() - 2));
      String dialect = List.of("spark", "trino", "other").get(random.nextInt(3));

      for (String sql : List.of(whole, cut)) {
        QueryLineage lineage = Views.analyze(Views.query(dialect, sql, "a"));

        assertThat(lineage + SqlLiterals.masked(sql, dialect))
            .as(sql)
            .doesNotContain(SECRET, NUMBER);
      }
    }
  }

  @Test
  void whatIsTooDeepOrTooLargeFallsBackToTheScan() {
    String doubling = repeated(60, ", c%2$d as (select *, * from c%1$d)", "");
    List<String> queries =
        List.of(
            "select " + "(".repeat(20_000) + "a" + ")".repeat(20_000) + " from t",
            "select " + "case when a then ".repeat(8_000) + "b" + " end".repeat(8_000) + " from t",
            "select " + "a + ".repeat(PlainSql.MAX_TOKENS) + "a from t",
            "select a from t" + " ".repeat(QueryAnalyzer.MAX_SQL_CHARS),
            "with c0 as (select a from t)" + doubling + " select * from c60",
            "with recursive r as (select a from (".repeat(40)
                + "select a from t"
                + ") union all select a from r) select a from r".repeat(40));

    for (String sql : queries) {
      assertThat(Views.analyze(Views.query("spark", sql), "lake.db.t"))
          .isEqualTo(new QueryLineage(List.of("lake.db.t"), false, List.of(), List.of()));
    }
  }

  @Test
  void longChainsAndListsAreNoObstacle() {
    String chain = "a = 1 or ".repeat(3_000);
    String list = "1, ".repeat(PlainSql.MAX_TOKENS);

    QueryLineage lineage = Views.spark("select 1 from t where " + chain + "b in (" + list + "c)");

    assertThat(Views.brief(lineage.reads())).isEqualTo("t.a t.b t.c");
  }

  @Test
  void inputsAndReadsAreBounded() {
    QueryLineage many =
        Views.spark("select 1 from " + repeated(Findings.MAX_INPUTS + 1, "t%d", ","));
    QueryLineage wide =
        Views.spark("select " + repeated(Findings.MAX_READS + 1, "c%d", ",") + " from t");

    assertThat(many.inputs()).hasSize(Findings.MAX_INPUTS);
    assertThat(wide.reads()).hasSize(Findings.MAX_READS);
    assertThat(List.of(many, wide)).noneMatch(QueryLineage::complete);
  }

  @Test
  void questionsToCatalogsAreBounded() {
    List<String> asked = new ArrayList<>();
    String sql = "select 1 from " + repeated(Lookups.MAX_LOOKUPS + 1, "T%d", ",");

    QueryLineage lineage =
        new QueryAnalyzer(Map.of(), Set.of("lake"), asked::add).analyze(Views.query("spark", sql));

    assertThat(asked).hasSize(Lookups.MAX_LOOKUPS);
    assertThat(lineage.complete()).isFalse();
  }

  /** The format is given each number and the next. */
  private static String repeated(int times, String format, String between) {
    return IntStream.range(0, times)
        .mapToObj(number -> format.formatted(number, number + 1))
        .collect(Collectors.joining(between));
  }
}
