package dev.bergwatch.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.ArchConfiguration;
import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaPackage;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.bergwatch.analysis.settings.Section;
import dev.bergwatch.cli.command.Bergwatch;
import dev.bergwatch.connectors.source.config.WatchSettings;
import dev.bergwatch.console.Console;
import dev.bergwatch.job.config.Config;
import dev.bergwatch.model.Internal;
import dev.bergwatch.model.event.Event;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.NullMarked;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds dependencies to the direction that {@code docs/architecture.md} describes. */
class ArchitectureTest {
  private static final String MODEL = "dev.bergwatch.model..";
  private static final String CONNECTORS = "dev.bergwatch.connectors..";
  private static final String ANALYSIS = "dev.bergwatch.analysis..";
  private static final String JOB = "dev.bergwatch.job..";
  private static final String CLI = "dev.bergwatch.cli..";

  /** Every package of the product. Each may depend only on those that come after it. */
  private static final List<String> ORDER =
      """
      cli.command
      cli.demo
      cli.report
      cli.inspect
      cli.options
      cli.local
      cli.terminal

      console
      console.web
      console.ingest
      console.query
      console.store
      job.cluster
      job.pipeline
      job.maintenance
      job.operator
      job.config

      analysis.footers
      analysis.maintenance
      analysis.lineage
      analysis.dependencies
      analysis.authors
      analysis.alerts
      analysis.readiness
      analysis.anomalies
      analysis.quality
      analysis.feed
      analysis.history
      analysis.html
      analysis.text
      analysis.settings

      connectors.api
      connectors.source
      connectors.source.enumerator
      connectors.source.reader
      connectors.source.split
      connectors.view
      connectors.source.config
      connectors.control
      connectors.notification
      connectors.detect
      connectors.kafka
      connectors.lifecycle
      connectors.scan.filter
      connectors.scan
      connectors.parquet
      connectors.tail
      connectors.delta
      connectors.catalog
      connectors.catalog.auth
      connectors.metadata
      connectors.manifest
      connectors.http
      connectors.storage
      connectors.sql
      connectors.state
      connectors.concurrent

      model.digest
      model.value
      model.policy
      model.event
      model
      """
          .lines()
          .filter(line -> !line.isEmpty())
          .map(name -> "dev.bergwatch." + name)
          .toList();

  /** The packages whose classes users name. */
  private static final List<String> API =
      List.of(
          "dev.bergwatch.model.event", "dev.bergwatch.connectors.api", "dev.bergwatch.job.cluster");

  private static JavaClasses product;

  @BeforeAll
  static void importMainCode() {
    // The rules go by name, so reading Flink's and Kafka's own classes would only cost time.
    ArchConfiguration.get().setResolveMissingDependenciesFromClassPath(false);
    product =
        new ClassFileImporter()
            // Not the classes that are made of the console's templates.
            .withImportOption(location -> !location.contains("/gg/jte/"))
            .importUrls(
                Stream.of(
                        Event.class,
                        WatchSettings.class,
                        Section.class,
                        Config.class,
                        Console.class,
                        Bergwatch.class)
                    .map(type -> type.getProtectionDomain().getCodeSource().getLocation())
                    .toList());
  }

  @Test
  void everyPackageHasItsPlaceInTheOrder() {
    assertThat(packages().map(JavaPackage::getName)).containsExactlyInAnyOrderElementsOf(ORDER);
  }

  @Test
  void dependenciesPointDownTheOrder() {
    for (int place = 1; place < ORDER.size(); place++) {
      forbid(ORDER.get(place), ORDER.subList(0, place).toArray(String[]::new));
    }
  }

  @Test
  void everyPackageThatIsNotApiIsMarkedSo() {
    assertThat(packages().filter(each -> !each.isAnnotatedWith(Internal.class)))
        .extracting(JavaPackage::getName)
        .containsExactlyInAnyOrderElementsOf(API);
  }

  @Test
  void theAnalysisIsPlainJava() {
    forbid(ANALYSIS, "org.apache.flink..", "org.apache.kafka..", "picocli..");
  }

  @Test
  void theModelKnowsNothingOfFlinkKafkaOrIo() {
    forbid(
        MODEL,
        "org.apache.flink..",
        "org.apache.kafka..",
        "org.apache.hadoop..",
        "org.apache.iceberg.io..",
        "java.nio.file..",
        "java.net.http..",
        "java.sql..");
  }

  @Test
  void connectorsKnowNothingOfConfigurationFilesCommandsOrRules() {
    forbid(CONNECTORS, "org.snakeyaml..", "picocli..", "dev.cel..");
  }

  @ParameterizedTest
  @ValueSource(strings = {ANALYSIS, JOB, CLI})
  void onlyConnectorsKnowHowAManifestIsRead(String module) {
    forbid(module, "org.apache.avro..");
  }

  @ParameterizedTest
  @ValueSource(strings = {"storage", "manifest", "delta", "tail"})
  void theTailIsPlainJava(String part) {
    forbid("dev.bergwatch.connectors." + part + "..", "org.apache.flink..", "org.apache.kafka..");
  }

  @Test
  void theConsoleKnowsOnlyTheJobsTopics() {
    forbid(
        "dev.bergwatch.console..", JOB, "org.apache.flink..", "dev.bergwatch.connectors.catalog..");
  }

  @Test
  void onlyTheDemoNeedsABroker() {
    noClasses()
        .that()
        .resideOutsideOfPackage("dev.bergwatch.cli.demo..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("kafka..", "scala..")
        .check(product);
  }

  @Test
  void onlyTheDemoWritesToTablesOrCatalogs() {
    noClasses()
        .that()
        .resideOutsideOfPackage("dev.bergwatch.cli.demo..")
        .should()
        .callMethodWhere(
            DescribedPredicate.describe(
                "changes a table or a catalog",
                call ->
                    call.getTargetOwner().getPackageName().startsWith("org.apache.iceberg")
                        && call.getName()
                            .matches(
                                "commit(Transaction)?|(create|drop|rename|register)(Table|Namespace)|deleteFiles?|newOutputFile")))
        .check(product);
  }

  @Test
  void everyPackageIsCheckedForNulls() {
    assertThat(packages()).filteredOn(each -> !each.isAnnotatedWith(NullMarked.class)).isEmpty();
  }

  private static Stream<JavaPackage> packages() {
    return product.stream().map(JavaClass::getPackage).distinct();
  }

  private static void forbid(String from, String... to) {
    noClasses()
        .that()
        .resideInAPackage(from)
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(to)
        .check(product);
  }
}
