package dev.bergwatch.sparkcheck;

import java.util.ArrayList;
import java.util.List;

/**
 * A table that is healthy after some statements, and needs maintenance after one more. In them,
 * {@code $t} stands for its name.
 *
 * @param requests how many the last statement must lead to
 */
record Case(String name, int requests, List<String> setUp, String damage) {

  /** The name of the table that gets a UUID column, for which Spark's SQL has no word. */
  static final String UUIDS = "uuids";

  static final List<Case> ALL =
      List.of(
          twice(
                  "identity",
                  6,
                  "(id int, s string)",
                  "s",
                  "(1, 'eu'), (2, NULL), (3, ''), (4, 'it\\'s \"so\"'), (5, 'a\\\\b %_ \\u0024{env:HOME}'), (6, '東京\\n;--')")
              .after("INSERT INTO $t VALUES (7, 'healthy')"),
          twice(
              "it's a `t`.v1",
              1,
              "(`current_date` int, `a b` struct<`x'y`: string>)",
              "`current_date`, `a b`.`x'y`",
              "(1, named_struct('x\\'y', 'v'))"),
          twice(
              "days",
              4,
              "(id int, ts timestamp)",
              "days(ts)",
              """
          (1, TIMESTAMP '2026-03-07 23:59:59.999999Z'), (2, TIMESTAMP '2026-03-08 00:00:00Z'),
          (3, TIMESTAMP '1969-12-31 12:00:00Z'), (4, NULL)"""),
          twice(
              "hours_months",
              2,
              "(ts timestamp_ntz, d date)",
              "hours(ts), months(d)",
              """
          (TIMESTAMP_NTZ '2026-03-08 02:30:00', DATE '2026-12-31'),
          (TIMESTAMP_NTZ '2026-03-08 03:00:00', DATE '2026-12-01')"""),
          twice("buckets", 1, "(id int)", "bucket(4, id)", "(1), (2), (3), (4), (5), (6)"),
          twice(
              "years_buckets",
              2,
              "(id int, d date)",
              "years(d), bucket(2, id)",
              "(1, DATE '2025-12-31'), (3, DATE '2025-01-01'), (1, DATE '2026-01-01')"),
          twice(
              "prefixes",
              4,
              "(s string)",
              "truncate(3, s)",
              "('ab'), ('abcd'), ('a%_x'), ('a\\'\\\\x')"),
          twice(
              "ranges",
              3,
              "(id bigint, price decimal(4, 2))",
              "truncate(10, id), truncate(50, price)",
              "(-1, 10.75), (0, 10.75), (9223372036854775807, 99.99)"),
          twice("booleans", 3, "(id int, b boolean)", "b", "(1, true), (2, false), (3, NULL)"),
          twice(
              "types",
              1,
              "(price decimal(9, 2), d date, ts timestamp, raw binary)",
              "price, d, ts, raw",
              "(-1.50, DATE '1500-02-28', TIMESTAMP '2026-01-31 01:02:03.000004Z', X'00ff')"),
          new Case(
              UUIDS,
              1,
              List.of(
                  "CREATE TABLE $t (id int) USING iceberg",
                  "ALTER TABLE $t ADD PARTITION FIELD u",
                  "INSERT INTO $t VALUES (1, 'f79c3e09-677c-4bbd-a479-3f349cb785e7')"),
              "INSERT INTO $t VALUES (2, 'f79c3e09-677c-4bbd-a479-3f349cb785e7')"),
          twice("renamed_column", 1, "(id int, s string)", "s", "(1, 'eu')")
              .after("ALTER TABLE $t RENAME COLUMN s TO region"),
          // One file of the older spec is no reason to rewrite, so the new partitions stay apart.
          twice("evolved", 2, "(id int, s string)", "s", "(1, 'eu')")
              .after(
                  "ALTER TABLE $t ADD PARTITION FIELD id",
                  "INSERT INTO $t VALUES (1, 'eu'), (2, 'eu')")
              .then("INSERT INTO $t VALUES (1, 'eu'), (2, 'eu')"),
          twice("old_spec", 1, "(id int, s string)", "s", "(1, 'eu'), (1, 'us')")
              .then("ALTER TABLE $t REPLACE PARTITION FIELD s WITH bucket(2, id)"),
          mergeOnRead("vectors", "'format-version' = '3'")
              .then("DELETE FROM $t WHERE id IN (1, 2, 3, 4)"),
          mergeOnRead(
                  "positions", "'format-version' = '2', 'write.delete.granularity' = 'partition'")
              .after("DELETE FROM $t WHERE id = 1")
              .then("DELETE FROM $t WHERE id = 2"),
          mergeOnRead("dangling", "'format-version' = '2'")
              .after("DELETE FROM $t WHERE id = 1")
              .then(
                  "CALL `my-lake`.system.rewrite_data_files(table => '$t', options => map('rewrite-all', 'true'))"),
          twice("manifests", 1, "(id int)", "id", "(1)")
              .after(
                  "ALTER TABLE $t SET TBLPROPERTIES ('bergwatch.maintenance.min-small-manifests' = '2')")
              .then("INSERT INTO $t VALUES (2)"),
          twice("snapshots", 1, "(id int)", "id", "(1)")
              .after(
                  "ALTER TABLE $t SET TBLPROPERTIES ('history.expire.max-snapshot-age-ms' = '1')")
              .then("INSERT INTO $t VALUES (2)"));

  /** The same rows twice give two small files in each partition. */
  private static Case twice(String name, int requests, String columns, String spec, String rows) {
    String insert = "INSERT INTO $t VALUES " + rows;
    return new Case(
        name,
        requests,
        List.of(
            "CREATE TABLE $t %s USING iceberg PARTITIONED BY (%s)".formatted(columns, spec),
            insert),
        insert);
  }

  private static Case mergeOnRead(String name, String properties) {
    return new Case(
        name,
        1,
        List.of(
            "CREATE TABLE $t (id int, s string) USING iceberg PARTITIONED BY (s) TBLPROPERTIES ('write.delete.mode' = 'merge-on-read', %s)"
                .formatted(properties),
            "INSERT INTO $t SELECT id, 'eu' FROM range(0, 10, 1, 1)"),
        "");
  }

  String sqlName() {
    return "`my-lake`.db.`" + name.replace("`", "``") + "`";
  }

  private Case after(String... statements) {
    List<String> all = new ArrayList<>(setUp);
    all.addAll(List.of(statements));
    return new Case(name, requests, all, damage);
  }

  private Case then(String otherDamage) {
    return new Case(name, requests, setUp, otherDamage);
  }
}
