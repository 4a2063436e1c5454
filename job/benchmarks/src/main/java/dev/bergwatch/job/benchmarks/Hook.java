package dev.bergwatch.job.benchmarks;

import dev.bergwatch.model.event.EventJson;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.apache.iceberg.Table;

/** A writer's own hook: it tells the job of a commit, in the {@code plain} format. */
final class Hook {
  private final int port;
  private final HttpClient client =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final Queue<Future<HttpResponse<String>>> answers = new ConcurrentLinkedQueue<>();

  Hook() throws IOException {
    port = Loopback.freePort();
  }

  /** The job's side. */
  String settings() {
    return "http: {port: %d}\nnotifications: {hook: {catalog: lake, format: plain}}"
        .formatted(port);
  }

  boolean isHeard() {
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
      return socket.isConnected();
    } catch (IOException notYet) {
      return false;
    }
  }

  /** Does not wait for the answer, so that a slow job cannot slow the writer. */
  void send(Table table) {
    byte[] body =
        EventJson.bytes(Map.of("table", table.name(), "metadata_file", FolderTable.head(table)));
    HttpRequest request =
        HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + "/v1/notifications/hook"))
            .header("Content-Type", "application/json")
            .timeout(Duration.ofMinutes(1))
            .POST(HttpRequest.BodyPublishers.ofByteArray(body))
            .build();
    answers.add(client.sendAsync(request, HttpResponse.BodyHandlers.ofString()));
  }

  /** Says what became of the messages that the job did not accept, since the last call. */
  List<String> refusals() throws InterruptedException {
    List<String> refusals = new ArrayList<>();
    while (!answers.isEmpty()) {
      try {
        HttpResponse<String> answer = answers.remove().get();
        if (answer.statusCode() / 100 != 2) {
          refusals.add(answer.statusCode() + " " + answer.body());
        }
      } catch (ExecutionException e) {
        refusals.add(String.valueOf(e.getCause()));
      }
    }
    return refusals;
  }
}
