package dev.bergwatch.connectors.storage;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Picks the reason that matters from the AWS SDK's message, which has one for each of six sources
 * of credentials and is too long to show.
 */
final class MissingAwsCredentials {
  private static final String CHAIN = "Unable to load credentials from any of the providers";
  private static final Pattern PROVIDER =
      Pattern.compile(
          "(?:\\) : \\[|, )\\w+CredentialsProvider\\((?:(?!CredentialsProvider\\().)*?\\): ");

  /** How a source says that nobody has set it up. */
  private static final Pattern NOT_SET_UP =
      Pattern.compile(
          "Unable to load credentials from system settings|AWS_WEB_IDENTITY_TOKEN_FILE"
              + "|Profile file contained no credentials for profile 'default'"
              + "|Cannot fetch credentials from container|IMDS");

  private MissingAwsCredentials() {}

  static Optional<SetupException> explain(List<Throwable> chain) {
    return chain.stream()
        .map(link -> String.valueOf(link.getMessage()))
        .filter(message -> message.contains(CHAIN))
        .findFirst()
        .map(MissingAwsCredentials::explain);
  }

  private static SetupException explain(String message) {
    String reasons =
        Stream.of(PROVIDER.split(message))
            .skip(1)
            .filter(reason -> !NOT_SET_UP.matcher(reason).find())
            .map(reason -> reason.replaceFirst("(: ProfileFile\\(.*|[.\\]]+)$", ""))
            .collect(Collectors.joining("; "));
    return reasons.isEmpty()
        ? new SetupException(
            "No AWS credentials were found",
            "Set AWS_PROFILE, or AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or run under a role")
        : new SetupException(
            "Cannot get AWS credentials: " + reasons,
            "Correct the profile or role, or sign in again");
  }
}
