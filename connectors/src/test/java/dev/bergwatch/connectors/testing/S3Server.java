package dev.bergwatch.connectors.testing;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Collections;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.gaul.s3proxy.S3Proxy;
import org.gaul.s3proxy.nio2blob.TransientNio2BlobStore;

/**
 * S3Proxy, in memory, behind a gate that knows access keys and injects faults. Only the writer's
 * key may write, so every test on it shows that bergwatch needs read-only rights. The gate does not
 * check signatures.
 */
public final class S3Server implements AutoCloseable {
  public static final String BUCKET = "lake";

  private static final String WRITER = "writer";
  private static final String READER = "reader";
  private static final Pattern KEY = Pattern.compile("Credential=([^/]+)/");
  private static final Set<String> HOP_HEADERS =
      Set.of("connection", "content-length", "expect", "host", "transfer-encoding", "upgrade");

  private final S3Proxy proxy;
  private final LoopbackServer gate;
  private final HttpClient client =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final Set<String> readers = ConcurrentHashMap.newKeySet();
  private final Set<String> expired = ConcurrentHashMap.newKeySet();

  public S3Server() {
    TransientNio2BlobStore store = new TransientNio2BlobStore();
    store.createContainer(BUCKET);
    proxy =
        S3Proxy.builder()
            .blobStore(store)
            .endpoint(URI.create("http://127.0.0.1:0"))
            .ignoreUnknownHeaders(true)
            .metricsEnabled(false)
            .build();
    try {
      proxy.start();
    } catch (Exception e) {
      throw new IllegalStateException("Cannot start S3Proxy", e);
    }
    readers.add(READER);
    gate = new LoopbackServer(request -> WRITER.equals(key(request)), this::serve);
  }

  /** One server for all the tests of a JVM, without faults or remembered requests. Do not close. */
  public static S3Server shared() {
    Shared.SERVER.traffic().reset();
    return Shared.SERVER;
  }

  public Traffic traffic() {
    return gate.traffic();
  }

  /** An unused prefix, such as a warehouse needs. */
  public String newLocation() {
    return "s3://" + BUCKET + "/" + UUID.randomUUID();
  }

  /** Iceberg's properties for reaching this server with read-only rights. */
  public Map<String, String> properties() {
    return properties(READER);
  }

  public Map<String, String> writerProperties() {
    return properties(WRITER);
  }

  /** Issues another read-only key, and returns the properties that use it. */
  public Map<String, String> grant(String key) {
    readers.add(key);
    return properties(key);
  }

  /** Refuses a key from now on, as S3 does a session token that has expired. */
  public void expire(String key) {
    expired.add(key);
  }

  private Map<String, String> properties(String key) {
    return Map.of(
        "io-impl",
        "org.apache.iceberg.aws.s3.S3FileIO",
        "s3.endpoint",
        gate.uri(),
        "s3.path-style-access",
        "true",
        "s3.access-key-id",
        key,
        "s3.secret-access-key",
        "secret-of-" + key,
        "client.region",
        "us-east-1");
  }

  private static String key(HttpServletRequest request) {
    Matcher key = KEY.matcher(String.valueOf(request.getHeader("Authorization")));
    return key.find() ? key.group(1) : "";
  }

  private void serve(HttpServletRequest request, HttpServletResponse response)
      throws IOException, InterruptedException {
    String key = key(request);
    boolean reads = Set.of("GET", "HEAD").contains(request.getMethod());
    if (expired.contains(key)) {
      refuse(response, 400, "ExpiredToken", "The provided token has expired.");
    } else if (key.equals(WRITER) || (reads && readers.contains(key))) {
      forward(request, response);
    } else {
      refuse(response, 403, "AccessDenied", "Access Denied");
    }
  }

  private static void refuse(HttpServletResponse response, int status, String code, String message)
      throws IOException {
    response.setStatus(status);
    response.setContentType("application/xml");
    response
        .getWriter()
        .printf("<Error><Code>%s</Code><Message>%s</Message></Error>", code, message);
  }

  private void forward(HttpServletRequest request, HttpServletResponse response)
      throws IOException, InterruptedException {
    URI uri = URI.create("http://127.0.0.1:" + proxy.getPort() + LoopbackServer.target(request));
    byte[] body = request.getInputStream().readAllBytes();
    HttpRequest.Builder copy =
        HttpRequest.newBuilder(uri)
            .method(request.getMethod(), HttpRequest.BodyPublishers.ofByteArray(body));
    for (String name : Collections.list(request.getHeaderNames())) {
      if (!HOP_HEADERS.contains(name.toLowerCase(Locale.ROOT))) {
        copy.header(name, request.getHeader(name));
      }
    }
    HttpResponse<InputStream> answer =
        client.send(copy.build(), HttpResponse.BodyHandlers.ofInputStream());
    response.setStatus(answer.statusCode());
    answer.headers().map().forEach((name, values) -> response.setHeader(name, values.get(0)));
    try (InputStream content = answer.body()) {
      content.transferTo(response.getOutputStream());
    }
  }

  @Override
  public void close() {
    gate.close();
    try {
      proxy.stop();
    } catch (Exception e) {
      throw new IllegalStateException("Cannot stop S3Proxy", e);
    }
  }

  private static final class Shared {
    static final S3Server SERVER = start();

    /** Threads inherit being daemons, and these must not keep the JVM alive. */
    private static S3Server start() {
      return CompletableFuture.supplyAsync(
              S3Server::new,
              task -> {
                Thread thread = new Thread(task, "s3-server");
                thread.setDaemon(true);
                thread.start();
              })
          .join();
    }
  }
}
