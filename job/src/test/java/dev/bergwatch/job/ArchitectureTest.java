package dev.bergwatch.job;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackage;
import static com.tngtech.archunit.core.domain.properties.HasName.Predicates.nameMatching;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.ArchConfiguration;
import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.bergwatch.connectors.source.WatchSettings;
import dev.bergwatch.job.config.Config;
import dev.bergwatch.model.event.Event;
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
  private static final String JOB = "dev.bergwatch.job..";

  private static JavaClasses product;

  @BeforeAll
  static void importMainCode() {
    // The rules go by name, so reading Flink's and Kafka's own classes would only cost time.
    ArchConfiguration.get().setResolveMissingDependenciesFromClassPath(false);
    product =
        new ClassFileImporter()
            .importUrls(
                Stream.of(Event.class, WatchSettings.class, Config.class)
                    .map(type -> type.getProtectionDomain().getCodeSource().getLocation())
                    .toList());
  }

  @Test
  void theModelKnowsNothingOfFlinkKafkaOrIo() {
    forbid(
        MODEL,
        CONNECTORS,
        JOB,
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
    forbid(CONNECTORS, JOB, "org.snakeyaml..", "picocli..", "dev.cel..");
  }

  @Test
  void theJobDoesNotKnowHowAManifestIsRead() {
    forbid(JOB, "org.apache.avro..");
  }

  @ParameterizedTest
  @ValueSource(strings = {"storage", "manifest", "delta", "tail"})
  void theTailIsPlainJava(String part) {
    forbid("dev.bergwatch.connectors." + part + "..", "org.apache.flink..", "org.apache.kafka..");
  }

  @Test
  void onlyTheDemoNeedsABroker() {
    noClasses()
        .that()
        .resideOutsideOfPackage("dev.bergwatch.job.demo..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("kafka..", "scala..")
        .check(product);
  }

  @Test
  void onlyTheDemoWritesToTablesOrCatalogs() {
    noClasses()
        .that()
        .resideOutsideOfPackage("dev.bergwatch.job.demo..")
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

  /** The one exception: the root configuration holds the settings of the feeds that read it. */
  @ParameterizedTest
  @ValueSource(strings = {"model", "connectors", "job"})
  void packagesFormNoCycles(String module) {
    slices()
        .matching("dev.bergwatch." + module + ".(**)")
        .should()
        .beFreeOfCycles()
        .ignoreDependency(
            nameMatching("dev.bergwatch.job.config.Config"), DescribedPredicate.alwaysTrue())
        .check(product);
  }

  @ParameterizedTest
  @ValueSource(strings = {"terminal", "settings"})
  void theToolkitsKnowNothingElseOfTheJob(String toolkit) {
    String own = "dev.bergwatch.job." + toolkit;
    classes()
        .that()
        .resideInAPackage(own)
        .should()
        .onlyDependOnClassesThat(resideInAPackage(own).or(resideOutsideOfPackage(JOB)))
        .check(product);
  }

  @Test
  void everyPackageIsCheckedForNulls() {
    assertThat(product.stream().map(type -> type.getPackage()).distinct())
        .filteredOn(each -> !each.isAnnotatedWith(NullMarked.class))
        .isEmpty();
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
