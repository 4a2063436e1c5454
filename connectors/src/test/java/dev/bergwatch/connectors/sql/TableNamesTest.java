package dev.bergwatch.connectors.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TableNamesTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      textBlock =
          """
      spark #               # T                       #                  # lake.db.t
      spark #               # other.t                 #                  # lake.other.t
      spark #               # PROD.other.t            #                  # lake.other.t
      spark #               # pond.a.b.t              #                  # pond.a.b.t
      spark #               # mysql.shop.t            #                  # mysql.shop.t
      spark #               # a.b.t                   # lake.a.b.t       # lake.a.b.t
      trino #               # a.b.t                   # lake.a.b.t       # a.b.t
      trino #               # "a.b".t                 #                  # lake.a.b.t
      spark #               # pond.t                  # pond.t           # pond.t
      spark #               # json.t                  # lake.json.t      # lake.json.t
      spark #               # `my-db`.`a``b`          #                  # lake.my-db.a`b
      spark #               # db.2026_sales           #                  # lake.db.2026_sales
      spark #               # Sales.Orders            # lake.Sales.Orders # lake.Sales.Orders
      spark #               # Sales.ORDERS            # lake.Sales.orders # lake.Sales.orders
      spark # prod          # t                       #                  # lake.db.t
      spark # pond          # t                       # lake.db.t        # pond.db.t
      spark # spark_catalog # t                       # lake.db.t        # spark_catalog.db.t
      spark # spark_catalog # t                       #                  # spark_catalog.db.t
      spark # spark_catalog # spark_catalog.db.t      # lake.db.t        # spark_catalog.db.t
      trino #               # "t$files"               #                  # lake.db.t
      spark #               # t.files                 # lake.db.t        # lake.db.t
      spark #               # db.t.branch_audit       # lake.db.t        # lake.db.t
      spark #               # prod.db.t.snapshots     # lake.db.t        # lake.db.t
      spark #               # db.history              # lake.db.history  # lake.db.history
      spark #               # prod.db.history         #                  # lake.db.history
      """)
  void aNameBecomesAFullOne(
      String dialect, String defaultCatalog, String name, String existing, String input) {
    Query query =
        new Query(
            "select 1 from " + name,
            dialect,
            "lake",
            defaultCatalog,
            List.of("db"),
            List.of(),
            List.of());

    QueryLineage lineage = existing == null ? Views.analyze(query) : Views.analyze(query, existing);

    assertThat(lineage.inputs()).containsExactly(input);
    assertThat(lineage.complete()).isTrue();
  }

  @Test
  void aSuffixThatNoCatalogSettlesIsAGuess() {
    QueryLineage lineage = Views.spark("select 1 from prod.db.t.files");

    assertThat(lineage.inputs()).containsExactly("lake.db.t");
    assertThat(lineage.complete()).isFalse();
  }

  @Test
  void aBranchHasItsTablesColumnsAndAMetadataTableHasNot() {
    Query query = Views.query("spark", "select b.a, f.file_path from t.branch_x b, t.files f");

    assertThat(Views.brief(Views.analyze(query, "lake.db.t").reads())).isEqualTo("t.a");
  }

  @Test
  void catalogsAreAskedOnlyAboutAmbiguousNamesAndOnlyOnce() {
    List<String> asked = new ArrayList<>();

    new QueryAnalyzer(Map.of(), Set.of("lake"), asked::add)
        .analyze(Views.query("spark", "select 1 from t, db.u, lake.db.v, W, W x"));

    assertThat(asked).containsExactly("lake.db.W");
  }

  @ParameterizedTest
  @ValueSource(strings = {"select 1 from T", "nonsense from t"})
  void aCatalogsFailurePasses(String sql) {
    RuntimeException failure = new IllegalStateException("The catalog is down");
    QueryAnalyzer analyzer =
        new QueryAnalyzer(
            Map.of(),
            Set.of("lake"),
            name -> {
              throw failure;
            });

    assertThatThrownBy(() -> analyzer.analyze(Views.query("spark", sql))).isSameAs(failure);
  }
}
