package dev.bergwatch.connectors.sql;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ReadsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      quoteCharacter = '~',
      textBlock =
          """
      select A from t where b > 1 group by c having max(d) > 1 order by e # t.a t.b t.c t.d t.e
      select a, x.b, db.u.c from t x join u on x.d = u.d # t/u.a t.b u.c t.d u.d
      select a from t join u using (a) # t.a u.a
      select 1 from v, t join u using (a) # t.a u.a
      select a from t left semi join u on b = 1 # t.a t/u.b
      select 1 from t where exists (select 1 from u where a = t.b) # u/t.a t.b
      select 1 from t, (select a from u) x, lateral (select b from v) y # u.a v/t.b
      with c as (select a, b as unused from t) select a from c # t.a t.b
      with c as (select * from t) select a, c.b from c # t.a t.b
      select a from (select * except (a) from t) x, u # t.a u.a
      select a from (select * from t union all select * from u) # t.a u.a
      select sum(a) over (partition by b order by c), rank() over w from t window w as (order by d) # t.a t.b t.c t.d
      select sum(a) filter (where b), mode() within group (order by c desc) over () from t # t.a t.b t.c
      select x, e.y from t lateral view explode(a) e as x, y # t.a
      select transform(a, x -> x.f + b), aggregate(c, 0, (p, q) -> p + q) from t # t.a t.b t.c
      select s.f, t.s.g.h, m['k'].x, r.* from t # t.m t.r t.s.f t.s.g.h
      select p.f from (select s as p from t) # t.s t.s.f
      select a + 1 as k, sum(b) as n from t group by k having n > 1 order by k, n # t.a t.b
      select max(a) as b from t group by b # t.a t.b
      select a as b from t group by a having sum(b) > 1 # t.a t.b
      select a as b from t where b > 1 # t.a t.b
      select a as t from t order by t.b # t.a t.b
      select a from t union select b from u order by a # t.a u.b
      select timestampadd(day, 1, a), year, current_date, extract(month from b) from t # t.a t.b t.year
      select desc, left, `select`, case when a then end end from t order by desc desc # t.a t.desc t.end t.left t.select
      select substring(a from b for c), trim(both d from e), position(f in g) from t # t.a t.b t.c t.d t.e t.f t.g
      select x from t pivot (sum(a) for b in ('k' as x)) # t.a t.b
      select v from t unpivot (v for k in (a, b)) # t.a t.b
      select a, "b" from t # t.a
      """)
  void everyColumnThatIsNamedIsRead(String sql, String reads) {
    QueryLineage lineage = Views.spark(sql);

    assertThat(Views.brief(lineage.reads())).isEqualTo(reads);
    assertThat(lineage.complete()).isTrue();
  }

  @Test
  void inTrinoDoubleQuotesMakeANameAndGroupByKnowsNoAlias() {
    Query query = Views.query("trino", "select \"A b\" as c from t group by c");

    assertThat(Views.brief(Views.analyze(query).reads())).isEqualTo("t.a b t.c");
  }

  @Test
  void aStarReadsTheQuerysColumns() {
    assertThat(Views.brief(Views.spark("select 1 as n, * from t, u", "n", "a", "b").reads()))
        .isEqualTo("t/u.a t/u.b");
  }

  @Test
  void aNameThatStarsGiveTwiceIsReadOfEachTable() {
    assertThat(Views.brief(Views.spark("select * from t, u", "id", "id").reads()))
        .isEqualTo("t.id u.id");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "select * from t pivot (sum(a) for b in ('hush'))",
        "select * from t, (select 'hush'), u"
      })
  void aColumnThatIsNamedAfterALiteralIsNoRead(String sql) {
    assertThat(Views.brief(Views.spark(sql, "c", "hush", "d").reads())).doesNotContain("hush");
  }
}
