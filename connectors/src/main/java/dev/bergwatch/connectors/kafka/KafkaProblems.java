package dev.bergwatch.connectors.kafka;

import dev.bergwatch.connectors.storage.Failures;
import dev.bergwatch.connectors.storage.SetupException;
import java.util.stream.Stream;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.InvalidReplicationFactorException;
import org.apache.kafka.common.errors.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Explains what a Kafka client threw. */
public final class KafkaProblems {
  private KafkaProblems() {}

  /**
   * The cause and its fix. The failure itself is not kept: Kafka's messages may quote a setting's
   * value, and Flink would log and serve them.
   *
   * @param action such as "reach Kafka at localhost:9092"
   */
  public static SetupException explain(String action, Throwable failure) {
    for (Throwable link : Failures.chain(failure)) {
      if (link instanceof SetupException known) {
        return known;
      }
      if (thrownByJaasParser(link)) {
        // Its message quotes the piece that it could not parse, which may be part of a password.
        return new SetupException(
            "Cannot " + action + ": the JAAS configuration is malformed",
            "Correct kafka.sasl.jaas.config; in a password, put a backslash before each \" and \\");
      }
      String fix = fixFor(link);
      if (fix != null) {
        return new SetupException(problem(action, link), fix);
      }
    }
    return new SetupException(
        problem(action, failure), "Check the kafka section of the configuration");
  }

  private static boolean thrownByJaasParser(Throwable failure) {
    return Stream.of(failure.getStackTrace())
        .anyMatch(frame -> frame.getClassName().endsWith(".security.JaasConfig"));
  }

  private static String problem(String action, Throwable cause) {
    String why =
        cause instanceof TimeoutException ? "no broker answered in time" : Failures.describe(cause);
    return "Cannot " + action + ": " + why.replaceFirst("\\.$", "");
  }

  private static @Nullable String fixFor(Throwable cause) {
    if (cause instanceof TimeoutException) {
      return "Check kafka.bootstrap.servers and kafka.security.protocol, and that the broker is up";
    }
    if (cause instanceof AuthenticationException) {
      return "Check the kafka.sasl and kafka.ssl settings";
    }
    if (cause instanceof AuthorizationException) {
      return "Grant the rights that docs/kafka.md lists";
    }
    if (cause instanceof InvalidReplicationFactorException) {
      return "Lower kafka.topics.replication";
    }
    if (cause instanceof ConfigException) {
      return "Correct that setting in the kafka section";
    }
    if (String.valueOf(cause.getMessage()).contains("transaction.max.timeout.ms")) {
      return "Lower kafka.transaction-timeout";
    }
    return null;
  }
}
