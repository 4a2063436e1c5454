package dev.bergwatch.connectors.catalog.auth;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.util.Map;
import java.util.Objects;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.rest.HTTPHeaders;
import org.apache.iceberg.rest.HTTPRequest;
import org.apache.iceberg.rest.ImmutableHTTPRequest;
import org.apache.iceberg.rest.RESTClient;
import org.apache.iceberg.rest.RESTUtil;
import org.apache.iceberg.rest.auth.AuthConfig;
import org.apache.iceberg.rest.auth.AuthManager;
import org.apache.iceberg.rest.auth.AuthProperties;
import org.apache.iceberg.rest.auth.AuthSession;
import org.apache.iceberg.rest.auth.OAuth2Manager;
import org.apache.iceberg.rest.auth.OAuth2Properties;
import org.apache.iceberg.rest.auth.OAuth2Util;
import org.apache.iceberg.util.EnvironmentUtil;
import org.apache.iceberg.util.PropertyUtil;
import org.jspecify.annotations.Nullable;

/**
 * OAuth with a {@code credential}, for the catalog, its remote signer and its credentials endpoint.
 * Iceberg's own manager renews by token exchange, which many identity providers refuse, and stops
 * for good after one failed round. This one repeats the grant that gave the first token.
 *
 * <p>Public only because Iceberg loads it by name.
 */
public final class SharedTokenManager implements AuthManager {
  private static final int MAX_TOKENS = 256;

  /** For the process, since Iceberg's signer is too, and so outlives a catalog's connection. */
  private static final Cache<Grant, AccessToken> TOKENS =
      Caffeine.newBuilder().maximumSize(MAX_TOKENS).executor(Runnable::run).build();

  /** For a {@code token} that was given to us, which only an exchange can renew. */
  private final AuthManager givenTokens;

  private @Nullable Grant initial;

  public SharedTokenManager(String name) {
    this.givenTokens = new OAuth2Manager(name);
  }

  /** Puts this manager where a REST catalog's properties would have Iceberg's. */
  public static void install(Map<String, String> properties) {
    boolean sigV4 =
        AuthProperties.AUTH_TYPE_SIGV4.equals(properties.get(AuthProperties.AUTH_TYPE))
            || PropertyUtil.propertyAsBoolean(properties, "rest.sigv4-enabled", false);
    String key = sigV4 ? AuthProperties.SIGV4_DELEGATE_AUTH_TYPE : AuthProperties.AUTH_TYPE;
    // For a token too: the first catalog to sign remotely picks the manager for all others.
    if ((properties.containsKey(OAuth2Properties.CREDENTIAL)
            || properties.containsKey(OAuth2Properties.TOKEN))
        && properties
            .getOrDefault(key, AuthProperties.AUTH_TYPE_OAUTH2)
            .equalsIgnoreCase(AuthProperties.AUTH_TYPE_OAUTH2)) {
      properties.put(key, SharedTokenManager.class.getName());
    }
  }

  /**
   * What made the catalog refuse its token has likely ended the signer's too, so all are dropped.
   */
  public static void forgetTokens(Map<String, String> properties) {
    String credential = EnvironmentUtil.resolveAll(properties).get(OAuth2Properties.CREDENTIAL);
    TOKENS
        .asMap()
        .forEach(
            (grant, token) -> {
              if (grant.credential().equals(credential)) {
                token.forget();
              }
            });
  }

  @Override
  public AuthSession initSession(RESTClient client, Map<String, String> properties) {
    initial = Grant.of(properties);
    return initial == null
        ? givenTokens.initSession(client, properties)
        : new Session(client, initial);
  }

  /** The catalog's own settings are merged in by now, and do not undo a sign-in that worked. */
  @Override
  public AuthSession catalogSession(RESTClient client, Map<String, String> properties) {
    Grant grant = initial == null ? grantUnlessToken(properties) : initial;
    return grant == null
        ? givenTokens.catalogSession(client, properties)
        : new Session(client, grant);
  }

  /** The remote signer asks for this on each request. */
  @Override
  public AuthSession tableSession(RESTClient client, Map<String, String> properties) {
    Grant grant = grantUnlessToken(properties);
    return grant == null
        ? givenTokens.tableSession(client, properties)
        : new Session(client, grant);
  }

  @Override
  public void close() {
    givenTokens.close();
  }

  /** A token that came with a table is meant to be used for it. */
  private static @Nullable Grant grantUnlessToken(Map<String, String> properties) {
    return properties.containsKey(OAuth2Properties.TOKEN) ? null : Grant.of(properties);
  }

  /** A request for a token. Equal requests share theirs. */
  private record Grant(
      String endpoint,
      String credential,
      Map<String, String> headers,
      Map<String, String> parameters) {

    static @Nullable Grant of(Map<String, String> properties) {
      AuthConfig config = AuthConfig.fromProperties(properties);
      String credential = Objects.requireNonNullElse(config.credential(), "");
      return credential.isEmpty()
          ? null
          : new Grant(
              RESTUtil.resolveEndpoint(
                  properties.get(CatalogProperties.URI), config.oauth2ServerUri()),
              credential,
              // Headers may choose the realm that a token is for.
              RESTUtil.merge(
                  OAuth2Util.authHeaders(config.token()), RESTUtil.configHeaders(properties)),
              config.optionalOAuthParams());
    }

    @Override
    public String toString() {
      return "a grant at " + endpoint;
    }
  }

  private record Session(RESTClient client, Grant grant) implements AuthSession {
    @Override
    public HTTPRequest authenticate(HTTPRequest request) {
      String token =
          TOKENS
              .get(grant, absent -> new AccessToken(System::currentTimeMillis))
              .get(
                  () ->
                      OAuth2Util.fetchToken(
                          client.withAuthSession(AuthSession.EMPTY),
                          grant.headers(),
                          grant.credential(),
                          grant.parameters().get(OAuth2Properties.SCOPE),
                          grant.endpoint(),
                          grant.parameters()));
      HTTPHeaders bearer = HTTPHeaders.of(OAuth2Util.authHeaders(token));
      return ImmutableHTTPRequest.builder()
          .from(request)
          .headers(request.headers().putIfAbsent(bearer))
          .build();
    }

    @Override
    public void close() {}
  }
}
