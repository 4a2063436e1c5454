package dev.bergwatch.connectors.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ColumnLineageTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      quoteCharacter = '~',
      textBlock =
          """
      select (a) from t where b > 1 # IDENTITY t.a
      select a from t, u # IDENTITY t/u.a
      select s.f from t # IDENTITY t.s.f
      select cast(a as int) from t # TRANSFORMATION t.a
      select case when a then upper(b) end from t # TRANSFORMATION t.a t.b
      select sum(a) / count(*) from t group by b # AGGREGATION t.a
      select rank() over (partition by a order by b) from t # TRANSFORMATION t.a t.b
      with c (n) as (select max(a) from t) select m + 1 from (select n as m from c) # AGGREGATION t.a
      select a from t union all select b from u # IDENTITY t.a u.b
      select a from t union all select null # TRANSFORMATION t.a
      select a from t except select b from u intersect select c from v # IDENTITY t.a
      select * from (select * from t) # IDENTITY t.x
      select y from (select a + 1 as y from t), u # TRANSFORMATION t.a
      select (select max(u.a) from u where u.b = t.b) from t # AGGREGATION u.a
      select a from t right join u using (a) # IDENTITY u.a
      select a from t full join u using (a) # TRANSFORMATION t.a u.a
      select e from t lateral view explode(a) v as e # TRANSFORMATION t.a
      select transform(a, e -> e + b) from t # TRANSFORMATION t.a t.b
      """)
  void aColumnIsFollowedToItsSources(String sql, String lineage) {
    assertThat(Views.lineage(Views.spark(sql, "x"))).containsExactly("x " + lineage);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "select 1 from t",
        "select count(*) from t",
        "select mine(a) from t",
        "select a + b from t, rows_of(1)",
        "select * from t union all select * from u",
        "select a from t union all select * from u",
        "select a from t x (a)",
        "select a from t natural full join u",
        "select struct(*) from t",
        "select sum(a) over w from t window w as (order by b)",
        "select exists (select a from u) from t",
        "select p from t, unnest(a, b) u (p, q)",
        "select s.f from (select struct(a as f, b as g) as s from t)",
        "select (select max(y) from u) from (select a as y from t)",
        "select c from (select a as b, b + 1 as c from t)",
        "with recursive r (m, n) as (select a, b from t union all select n, m from r) select m from r",
        "select a, b from t"
      })
  void aColumnIsLeftOutRatherThanGuessed(String sql) {
    QueryLineage lineage = Views.spark(sql, "x");

    assertThat(lineage.inputs()).contains("lake.db.t");
    assertThat(lineage.columns()).isEmpty();
  }

  @Test
  void theViewsNamesAreBoundByPlaceAndAStarsByTheQuerysNames() {
    Query query =
        new Query(
            "select a as z, t.*, t.b + 1 as n, u.*, upper(c) from t, (select * from u) u",
            "spark",
            "lake",
            null,
            List.of("db"),
            List.of("First", "Second", "Third", "Fourth", "Fifth"),
            List.of("z", "P", "n", "q", "r"));

    assertThat(Views.lineage(Views.analyze(query)))
        .containsExactly(
            "First IDENTITY t/u.a",
            "Second IDENTITY t/u.p",
            "Third TRANSFORMATION t.b",
            "Fourth IDENTITY t/u.q",
            "Fifth TRANSFORMATION t/u.c");
  }

  @Test
  void usingMovesItsColumnToTheFront() {
    String sql = "select * from (select a, k from t) join (select k, b from u) using (k)";

    assertThat(Views.lineage(Views.spark(sql, "x", "y", "z")))
        .containsExactly("x IDENTITY t.k", "y IDENTITY t.a", "z IDENTITY u.b");
  }

  @Test
  void anAliasInTheSameListCountsWhereFromHasNoSuchColumn() {
    assertThat(Views.lineage(Views.spark("select a as b, b + 1 from (select a from t)", "x", "y")))
        .containsExactly("x IDENTITY t.a", "y TRANSFORMATION t.a");
  }
}
