package dev.bergwatch.connectors.testing;

import dev.bergwatch.model.event.EventJson;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.rest.RESTCatalogAdapter;
import org.apache.iceberg.rest.RESTCatalogServlet;
import org.jspecify.annotations.Nullable;

/**
 * Iceberg's own REST catalog servlet over SQLite, with the habits of real servers to switch on.
 * Only {@link #lake} may write, so every test on it shows that bergwatch needs read-only rights.
 */
public final class RestServer implements AutoCloseable {
  /** A {@link Traffic} pattern for loading any table. */
  public static final String LOADS = "^GET /v1/namespaces/[^/]+/tables/";

  /** A {@link Traffic} pattern for listing namespaces or tables. */
  public static final String LISTINGS = "^GET /v1/namespaces(/[^/]+/tables)?(\\?|$)";

  private static final String WRITER = "X-Test-Writer";
  private static final Pattern TABLE = Pattern.compile("/v1/namespaces/([^/]+)/tables/([^/]+)");

  private final Lake backend;
  private final RESTCatalogServlet servlet;
  private final LoopbackServer server;
  private final Lake lake;
  private final TableResponses tables;
  private final Set<String> tokens = ConcurrentHashMap.newKeySet();
  private final Set<String> forbidden = ConcurrentHashMap.newKeySet();
  private final Map<Pattern, Script> scripts = new ConcurrentHashMap<>();
  private volatile @Nullable String credential;
  private volatile int pageSize;

  /** With tables in the local folder. */
  public RestServer(Path folder) {
    this(Lake.jdbc(folder), Map.of(), Map.of());
  }

  /** With tables on S3. */
  public RestServer(Path folder, S3Server s3) {
    this(Lake.jdbc(folder, s3), s3.properties(), s3.writerProperties());
  }

  private RestServer(Lake backend, Map<String, String> readerIo, Map<String, String> writerIo) {
    this.backend = backend;
    this.tables = new TableResponses(backend.catalog());
    this.servlet = new RESTCatalogServlet(new RESTCatalogAdapter(backend.catalog()));
    this.server = new LoopbackServer(request -> request.getHeader(WRITER) != null, this::serve);
    Map<String, String> reader = new HashMap<>(readerIo);
    reader.putAll(Map.of("type", "rest", "uri", server.uri()));
    Map<String, String> writer = new HashMap<>(writerIo);
    writer.putAll(Map.of("header." + WRITER, "true", "rest-metrics-reporting-enabled", "false"));
    this.lake = new Lake(reader, writer);
  }

  /** Commits through this server, whatever faults are in force; and has the reader's properties. */
  public Lake lake() {
    return lake;
  }

  public String uri() {
    return server.uri();
  }

  public Traffic traffic() {
    return server.traffic();
  }

  /** How loaded tables are answered: stale, without history, with credentials. */
  public TableResponses tables() {
    return tables;
  }

  /** Demands a bearer token, which the client gets for this {@code id:secret}. */
  public void requireOAuth(String idAndSecret) {
    credential = idAndSecret;
  }

  /** Refuses the tokens issued so far. */
  public void revokeTokens() {
    tokens.clear();
  }

  /** Answers listings in pages, asked to or not. */
  public void pageListings(int size) {
    pageSize = size;
  }

  /** Answers 403 to listing what a namespace holds. Its tables can still be loaded. */
  public void forbid(String namespace) {
    forbidden.add(namespace);
  }

  public void allow(String namespace) {
    forbidden.remove(namespace);
  }

  /**
   * Lets the test answer requests that match a {@link Traffic} pattern, once they are signed in.
   */
  public void answer(String pattern, Script script) {
    scripts.put(Pattern.compile(pattern), script);
  }

  /** Answers a request, or returns null to leave it to the server. */
  public interface Script {
    @Nullable Answer answer(HttpServletRequest request) throws IOException;
  }

  private boolean answeredByScript(HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    String line = request.getMethod() + " " + LoopbackServer.target(request);
    for (Map.Entry<Pattern, Script> script : scripts.entrySet()) {
      Answer answer =
          script.getKey().matcher(line).find() ? script.getValue().answer(request) : null;
      if (answer != null) {
        answer.writeTo(response);
        return true;
      }
    }
    return false;
  }

  private void serve(HttpServletRequest request, HttpServletResponse response)
      throws IOException, ServletException {
    Matcher table = TABLE.matcher(request.getRequestURI());
    if (request.getHeader(WRITER) != null) {
      servlet.service(request, response);
    } else if (request.getRequestURI().equals("/v1/oauth/tokens")) {
      issueToken(request, response);
    } else if (credential != null
        && !tokens.contains(String.valueOf(request.getHeader("Authorization")))) {
      refuse(response, 401, "NotAuthorizedException", "The token is missing or has expired");
    } else if (answeredByScript(request, response)) {
      return;
    } else if (!Set.of("GET", "HEAD").contains(request.getMethod())) {
      refuse(response, 403, "ForbiddenException", "This principal may only read");
    } else if (forbidden.contains(listedNamespace(request))) {
      refuse(response, 403, "ForbiddenException", "May not list " + listedNamespace(request));
    } else if (table.matches() && request.getMethod().equals("GET")) {
      Namespace namespace = Namespace.of(dotted(table.group(1)).split("\\."));
      tables.serve(TableIdentifier.of(namespace, decode(table.group(2))), request, response);
    } else {
      servlet.service(pageSize == 0 ? request : paged(request), response);
    }
  }

  private void issueToken(HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    String offered =
        request.getParameter("client_id") + ":" + request.getParameter("client_secret");
    response.setContentType("application/json");
    if (offered.equals(credential)) {
      String token = UUID.randomUUID().toString();
      tokens.add("Bearer " + token);
      response
          .getOutputStream()
          .write(
              EventJson.bytes(
                  Map.of("access_token", token, "token_type", "bearer", "expires_in", 3600)));
    } else {
      response.setStatus(401);
      response
          .getOutputStream()
          .write(
              EventJson.bytes(
                  Map.of("error", "invalid_client", "error_description", "Unknown client")));
    }
  }

  static void refuse(HttpServletResponse response, int status, String type, String message)
      throws IOException {
    response.setStatus(status);
    response.setContentType("application/json");
    response
        .getOutputStream()
        .write(
            EventJson.bytes(
                Map.of("error", Map.of("code", status, "type", type, "message", message))));
  }

  private static String listedNamespace(HttpServletRequest request) {
    String[] path = request.getRequestURI().split("/");
    if (path.length == 5 && path[4].equals("tables")) {
      return dotted(path[3]);
    }
    return dotted(Objects.requireNonNullElse(request.getParameter("parent"), ""));
  }

  private static String dotted(String namespace) {
    return decode(namespace).replace('\u001f', '.');
  }

  private static String decode(String text) {
    return URLDecoder.decode(text, StandardCharsets.UTF_8);
  }

  private HttpServletRequest paged(HttpServletRequest request) {
    return new HttpServletRequestWrapper(request) {
      @Override
      public Map<String, String[]> getParameterMap() {
        Map<String, String[]> parameters = new HashMap<>(super.getParameterMap());
        parameters.put("pageSize", new String[] {Integer.toString(pageSize)});
        return parameters;
      }
    };
  }

  @Override
  public void close() {
    lake.close();
    server.close();
    backend.close();
  }
}
