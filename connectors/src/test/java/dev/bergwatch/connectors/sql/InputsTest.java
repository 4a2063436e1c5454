package dev.bergwatch.connectors.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class InputsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      quoteCharacter = '~',
      textBlock =
          """
      with orders as (select * from orders) select * from orders # orders
      with Orders as (select * from t) select * from ORDERS, db.orders # orders t
      with a as (select * from b), b as (select * from a) select * from b # b
      select * from (with u as (select * from t) select * from u) x, u # t u
      select * from (select * from t) u where a in (select a from u) # t u
      with unused as (select * from u) select * from t # t u
      with recursive r as (select a from t union all select a from r) select * from r # t
      select (select 1 from u) from t order by (select 1 from v) # t u v
      select sum(a) over (order by (select 1 from u)) from t having exists (select 1 from v) # t u v
      select * from t join u on a > all (select a from v) # t u v
      select * from t lateral view explode((select a from u)) e as x # t u
      select * from values (1), ((select 1 from t)) as v (a) # t
      (table t) union table u # t u
      select extract(year from a), a is distinct from b, 'from x' from t -- from y # t
      select * from t, range(10) # t
      """)
  void namesAreResolvedInTheirScope(String sql, String inputs) {
    QueryLineage lineage = Views.spark(sql);

    assertThat(Views.inputs(lineage)).isEqualTo(inputs);
    assertThat(lineage.complete()).isTrue();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      quoteCharacter = '~',
      textBlock =
          """
      spark # t left anti join u on t.a = u.a
      spark # t semi join u using (a)
      spark # t version as of 12 x join u timestamp as of '2026-01-01' y
      spark # t for system_time as of '2026-01-01', u
      spark # t tablesample (1 percent) x, u
      spark # t, u distribute by a sort by b desc
      spark # t, u cluster by a
      spark # t, u where a < date '2026-01-01' + 30 days and b > now() - interval 1 day 2 hours
      spark # t join u on a <=> b lateral view outer posexplode(c) e as i, x
      spark # t, u where cast(a as array<struct<x:int>>) is null = b div 2 > 1
      spark # t, u where a = 'it\\'s' and b = "from v" and c = r'\\' /* /* from w */ from x */
      spark # t, u group by a, grouping sets ((b), ()) with cube
      spark # t, u qualify row_number() over (order by a) = 1
      spark # (select * from t) pivot (sum(a) for b in ('x', 'y')), u;
      spark # t unpivot include nulls (v for k in (a, b)), u
      trino # t for version as of 12 as x, u for timestamp as of current_timestamp - interval '1' day
      trino # "t" cross join unnest(a) with ordinality as x (y, n), "u" where b = 'c:\\'
      trino # t, u where try_cast(a as row(x int)) is null offset 1 rows fetch first 5 rows only
      trino # t, u where json_value(a, 'lax $.x' returning int) = any_match(b, x -> x)
      flink # `t` join `u` for system_time as of t.proc_time on true
      """)
  void everydaySyntaxIsUnderstood(String dialect, String from) {
    QueryLineage lineage = Views.analyze(Views.query(dialect, "select 1 from " + from));

    assertThat(Views.inputs(lineage)).isEqualTo("t u");
    assertThat(lineage.complete()).isTrue();
  }

  @Test
  void aLongFirstBranchInBracketsIsUnderstood() {
    String sql = "select * from ((select %s a from t) union (select b from u)) x";

    assertThat(Views.spark(sql.formatted("a + ".repeat(500))).complete()).isTrue();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "select * from t, changes_of('u')",
        "select * from t, parquet.`/data/u`",
        "select * from t, json.`u.json`",
        "select * from t, identifier('u')",
        "select identifier('a') from t",
        "select looked_up(a) from t",
        "select db.upper(a) from t",
        "select * from t lateral view rows_of(a) x as y",
        "select * from t version as of (select max(v) from u)",
        "select * from table(tumble(table t, descriptor(a), interval '1' day))",
        "select a + ? from t"
      })
  void whatCanHideAnInputMakesItIncomplete(String sql) {
    QueryLineage lineage = Views.spark(sql);

    assertThat(Views.inputs(lineage)).isEqualTo("t");
    assertThat(lineage.complete()).isFalse();
  }

  @Test
  void aTrinoFunctionCannotHoldAQuery() {
    assertThat(Views.analyze(Views.query("trino", "select mine(a) from t")).complete()).isTrue();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "select * from t match_recognize (pattern (x) define x as true) join db.u on a join gone",
        "from (t, gone), prod.db.u x select extract(year from a), v, 'from v'",
        "select * from t; select * from u",
        "select * from t, u where a = 'from v"
      })
  void sqlThatDoesNotParseGivesTheNamesThatACatalogKnows(String sql) {
    assertThat(Views.analyze(Views.query("spark", sql), "lake.db.t", "lake.db.u", "lake.db.v"))
        .isEqualTo(
            new QueryLineage(List.of("lake.db.t", "lake.db.u"), false, List.of(), List.of()));
  }

  @Test
  void theOtherDialectIsTriedNext() {
    QueryLineage quoted = Views.analyze(Views.query("spark", "select a from \"t\""), "lake.db.t");
    QueryLineage escaped =
        Views.analyze(Views.query("trino", "select 'it\\'s' from t"), "lake.db.t");

    assertThat(List.of(quoted, escaped))
        .allMatch(QueryLineage::complete)
        .allMatch(lineage -> Views.inputs(lineage).equals("t"));
  }

  @Test
  void theOtherDialectMakesNoNameOfALiteral() {
    Query query = Views.query("spark", "select a, \"hush\" from \"t\", \"hush\"", "a", "b");

    QueryLineage lineage = Views.analyze(query, "lake.db.t");

    assertThat(Views.inputs(lineage)).isEqualTo("t");
    assertThat(lineage.complete()).isFalse();
    assertThat(lineage.toString()).doesNotContain("hush");
  }
}
