package dev.bergwatch.connectors.catalog.auth;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.charset.StandardCharsets;
import java.util.Base64;
import org.apache.iceberg.rest.responses.OAuthTokenResponse;
import org.junit.jupiter.api.Test;

class AccessTokenTest {
  private long nowMs;
  private int requests;
  private boolean down;
  private final AccessToken token = new AccessToken(() -> nowMs);

  @Test
  void isRenewedOnceWhenAFifthOfItsLifeIsLeft() {
    assertThat(at(0)).isEqualTo("token-1");
    assertThat(at(79_999)).isEqualTo("token-1");
    assertThat(at(80_000)).isEqualTo("token-2");
    assertThat(at(100_000)).isEqualTo("token-2");
  }

  @Test
  void outlastsAnOutageOfTheIdentityProviderAndAsksItOnceASecond() {
    at(0);
    down = true;
    assertThat(at(90_000)).isEqualTo("token-1");
    assertThatThrownBy(() -> at(100_000)).hasMessage("down");
    assertThatThrownBy(() -> at(100_999)).hasMessage("down");
    assertThat(requests).isEqualTo(3);
    down = false;
    assertThat(at(101_000)).isEqualTo("token-4");
  }

  @Test
  void aRefusalEndsItButNotInItsFirstSecond() {
    at(0);
    token.forget();
    assertThat(at(999)).isEqualTo("token-1");
    assertThat(at(1000)).isEqualTo("token-2");
    assertThat(at(5000)).isEqualTo("token-2");
  }

  @Test
  void withoutAStatedLifeAJwtsOwnClaimCounts() {
    String claims =
        Base64.getUrlEncoder().encodeToString("{\"exp\":100}".getBytes(StandardCharsets.UTF_8));
    String jwt = "header." + claims + ".signature";
    token.get(() -> OAuthTokenResponse.builder().withToken(jwt).withTokenType("bearer").build());

    assertThat(at(79_999)).isEqualTo(jwt);
    assertThat(at(80_000)).isEqualTo("token-1");
  }

  private String at(long timeMs) {
    nowMs = timeMs;
    return token.get(
        () -> {
          requests++;
          if (down) {
            throw new IllegalStateException("down");
          }
          return OAuthTokenResponse.builder()
              .withToken("token-" + requests)
              .withTokenType("bearer")
              .setExpirationInSeconds(100)
              .build();
        });
  }
}
