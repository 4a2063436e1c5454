package dev.bergwatch.connectors.kafka;

import dev.bergwatch.connectors.storage.Secrets;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.kafka.common.config.ConfigData;
import org.apache.kafka.common.config.provider.ConfigProvider;

/**
 * Resolves {@code ${env:NAME}} and {@code ${file:PATH}} as a Kafka client is created, so that the
 * properties which travel in the job graph hold only the references. Kafka instantiates it by name.
 */
public final class SecretProvider implements ConfigProvider {
  private static final String PROVIDERS = "config.providers";

  private String scheme = "";

  /** Registers both schemes, beside any providers of the user's, whose names win. */
  static void registerIn(Properties properties) {
    Set<String> names = new LinkedHashSet<>();
    Pattern.compile("[,\\s]+")
        .splitAsStream(properties.getProperty(PROVIDERS, ""))
        .filter(name -> !name.isEmpty())
        .forEach(names::add);
    for (String scheme : List.of("env", "file")) {
      if (names.add(scheme)) {
        properties.put(PROVIDERS + "." + scheme + ".class", SecretProvider.class.getName());
        properties.put(PROVIDERS + "." + scheme + ".param.scheme", scheme);
      }
    }
    properties.put(PROVIDERS, String.join(",", names));
  }

  @Override
  public void configure(Map<String, ?> parameters) {
    scheme = String.valueOf(parameters.get("scheme"));
  }

  @Override
  public ConfigData get(String path) {
    return get(path, Set.of());
  }

  /** Kafka splits a reference at its second colon, if there is one; ours are put together again. */
  @Override
  public ConfigData get(String path, Set<String> keys) {
    Map<String, String> values = new HashMap<>();
    for (String key : keys) {
      String name = path.isEmpty() ? key : path + ":" + key;
      values.put(key, Secrets.resolve("${" + scheme + ":" + name + "}"));
    }
    return new ConfigData(values);
  }

  @Override
  public void close() {}
}
