package dev.bergwatch.connectors.source;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bergwatch.connectors.catalog.ConfiguredCatalog;
import dev.bergwatch.connectors.notification.Format;
import dev.bergwatch.connectors.notification.NotificationSettings;
import dev.bergwatch.connectors.testing.Lake;
import dev.bergwatch.connectors.testing.Ports;
import dev.bergwatch.model.event.EventJson;
import dev.bergwatch.model.policy.Masking;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Posts notifications to a source, as writers and buckets do. */
final class Hooks {
  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final int port = Ports.free();

  Hooks(DrivenSource source) {
    ConfiguredCatalog lake = new ConfiguredCatalog(Lake.NAME, Map.of("type", "jdbc"));
    source.notifications =
        new NotificationSettings(
            new NotificationSettings.Listener("127.0.0.1", port, null),
            List.of(
                NotificationSettings.Source.overHttp("plain", lake, Format.PLAIN),
                NotificationSettings.Source.overHttp("s3", lake, Format.S3)),
            null,
            Masking.DEFAULT);
  }

  void table(String name) {
    post("plain", Map.of("table", name));
  }

  void commit(String name, String metadataFile, String actor) {
    post("plain", Map.of("table", name, "metadata_file", metadataFile, "actor", actor));
  }

  /** A local path's first folder stands for the bucket. */
  void object(String path) {
    String[] parts = Path.of(path.replaceFirst("^file:", "")).toString().substring(1).split("/", 2);
    Map<String, Object> s3 =
        Map.of("bucket", Map.of("name", parts[0]), "object", Map.of("key", parts[1]));
    post("s3", Map.of("Records", List.of(Map.of("eventName", "ObjectCreated:Put", "s3", s3))));
  }

  private void post(String source, Object body) {
    HttpRequest request =
        HttpRequest.newBuilder(
                URI.create("http://127.0.0.1:" + port + "/v1/notifications/" + source))
            .POST(HttpRequest.BodyPublishers.ofByteArray(EventJson.bytes(body)))
            .build();
    HttpResponse<String> answer =
        DrivenSource.unchecked(() -> http.send(request, HttpResponse.BodyHandlers.ofString()));
    assertThat(answer.statusCode()).as(answer.body()).isEqualTo(202);
  }
}
