package dev.bergwatch.connectors.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bergwatch.connectors.storage.Failures;
import dev.bergwatch.connectors.testing.Lake;
import java.util.HashMap;
import java.util.Map;
import org.assertj.core.api.AbstractStringAssert;
import org.assertj.core.api.Assertions;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** Shorthand for the tests of this package. */
final class Clients {
  static final TableName ORDERS = name("sales.orders");

  private Clients() {}

  static TableName name(String subject) {
    return TableName.parse(Lake.NAME, subject);
  }

  /** A client with these properties, and more as alternating keys and values. */
  static CatalogClient open(Map<String, String> properties, String... more) {
    Map<String, String> all = new HashMap<>(properties);
    for (int i = 0; i < more.length; i += 2) {
      all.put(more[i], more[i + 1]);
    }
    return CatalogClient.open(Lake.NAME, new ConfiguredCatalog(Lake.NAME, all));
  }

  static Poll.Found found(Poll poll) {
    assertThat(poll).isInstanceOf(Poll.Found.class);
    return (Poll.Found) poll;
  }

  /** Asserts on the line that a user would see. */
  static AbstractStringAssert<?> assertThatFailureOf(ThrowingCallable call) {
    Throwable failure = Assertions.catchThrowable(call);
    assertThat(failure).as("the failure").isNotNull();
    return assertThat(Failures.describe(failure)).doesNotContain("\n");
  }
}
