package dev.bergwatch.job.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bergwatch.connectors.testing.Checkout;
import dev.bergwatch.job.config.Config;
import dev.bergwatch.model.event.EventJson;
import java.io.IOException;
import java.lang.reflect.Field;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.HighAvailabilityOptions;
import org.apache.flink.configuration.MetricOptions;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.configuration.StateBackendOptions;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.configuration.WebOptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;

/** What no Kubernetes schema can check in k8s/: the operator's CRD takes any Flink key. */
class KubernetesFilesTest {
  private static final String REPORTER = "metrics.reporter.prom.";
  private static final List<Class<?>> OPTION_CLASSES =
      List.of(
          CheckpointingOptions.class,
          HighAvailabilityOptions.class,
          MetricOptions.class,
          RestartStrategyOptions.class,
          StateBackendOptions.class,
          TaskManagerOptions.class,
          WebOptions.class);

  @ParameterizedTest
  @ValueSource(strings = {"base", "overlays/example"})
  void everyFlinkKeyIsACurrentOptionWithAValueOfItsType(String folder) throws Exception {
    Map<String, String> settings = new HashMap<>();
    spec(folder)
        .get("flinkConfiguration")
        .properties()
        .forEach(each -> settings.put(each.getKey(), each.getValue().textValue()));
    Map<String, ConfigOption<?>> options = flinkOptions();

    assertThat(settings)
        .isNotEmpty()
        .allSatisfy(
            (key, value) -> {
              assertThat(options.keySet()).contains(key);
              assertThat(Configuration.fromMap(Map.of(key, value)).getOptional(options.get(key)))
                  .isPresent();
            });
  }

  @ParameterizedTest
  @ValueSource(strings = {"base", "overlays/example"})
  void theConfigurationLoads(String folder) {
    assertThat(
            Config.loadForElsewhere(Checkout.resolve("k8s/" + folder + "/bergwatch.yaml")).kafka())
        .isNotNull();
  }

  @Test
  void theJobIsStartedOnTheMountedFile() throws IOException {
    JsonNode spec = spec("base");

    assertThat(spec.at("/job/entryClass").asText()).isEqualTo(ClusterJob.class.getName());
    assertThat(spec.at("/job/args/1").asText())
        .isEqualTo(
            spec.at("/podTemplate/spec/containers/0/volumeMounts/0/mountPath").asText()
                + "/bergwatch.yaml");
    assertThat(Checkout.resolve("k8s/Dockerfile"))
        .content()
        .contains(" " + spec.at("/job/jarURI").asText().replace("local://", "") + "\n");
  }

  @Test
  void theServiceLeadsToThePortThatTheExampleListensOn() throws IOException {
    JsonNode service = file("base/service.yaml").get("spec");
    JsonNode port = spec("base").at("/podTemplate/spec/containers/0/ports/1");
    JsonNode http = file("overlays/example/bergwatch.yaml").get("http");

    assertThat(service.at("/selector/app"))
        .isEqualTo(file("base/flinkdeployment.yaml").at("/metadata/name"));
    assertThat(service.at("/ports/0/targetPort")).isEqualTo(port.get("name"));
    assertThat(http.get("port")).isEqualTo(port.get("containerPort"));
    assertThat(http.get("bind").asText()).isEqualTo("0.0.0.0");
    // A standby would be selected too, and does not listen.
    assertThat(spec("overlays/example").at("/jobManager/replicas").asInt(1)).isOne();
  }

  private static JsonNode spec(String folder) throws IOException {
    return file(folder + "/flinkdeployment.yaml").get("spec");
  }

  private static JsonNode file(String path) throws IOException {
    String yaml = Files.readString(Checkout.resolve("k8s/" + path));
    return EventJson.mapper()
        .valueToTree(new Load(LoadSettings.builder().build()).loadFromString(yaml));
  }

  private static Map<String, ConfigOption<?>> flinkOptions() throws IllegalAccessException {
    Map<String, ConfigOption<?>> options = new HashMap<>();
    for (Class<?> holder : OPTION_CLASSES) {
      for (Field field : holder.getFields()) {
        if (!field.isAnnotationPresent(Deprecated.class)
            && field.get(null) instanceof ConfigOption<?> option) {
          options.put(option.key(), option);
        }
      }
    }
    // A reporter's options stand under its name, and the port is the Prometheus reporter's own.
    options.put(
        REPORTER + MetricOptions.REPORTER_FACTORY_CLASS.key(),
        ConfigOptions.key(REPORTER + MetricOptions.REPORTER_FACTORY_CLASS.key())
            .stringType()
            .noDefaultValue());
    options.put(REPORTER + "port", ConfigOptions.key(REPORTER + "port").intType().noDefaultValue());
    return options;
  }
}
