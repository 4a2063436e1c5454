package dev.bergwatch.connectors.storage;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Turns a failure into one line that is safe to log, print and send. */
public final class Failures {
  private static final int MAX_LENGTH = 600;
  private static final int MAX_DEPTH = 16;

  private Failures() {}

  /** The outermost and the innermost message, and the fix where one is known. */
  public static String describe(Throwable failure) {
    List<Throwable> chain = chain(failure);
    // Memory comes first: whatever fails for lack of it blames something else.
    Optional<SetupException> known =
        OutOfMemory.explain(chain)
            .or(
                () ->
                    chain.stream()
                        .filter(SetupException.class::isInstance)
                        .map(SetupException.class::cast)
                        .findFirst())
            .or(() -> MissingJars.explain(chain))
            .or(() -> MissingAwsCredentials.explain(chain));
    if (known.isPresent()) {
      return line(known.get().getMessage() + ". " + known.get().fix() + ".");
    }
    Throwable root = chain.get(chain.size() - 1);
    String outer =
        chain.stream()
            .filter(link -> !isWrapper(link))
            .findFirst()
            .map(Failures::message)
            .orElse("");
    String inner = message(root);
    return line(
        outer.contains(inner) || failure instanceof LostFileException
            ? outer
            : outer + ": " + inner);
  }

  /** For a log, without secrets. */
  public static String stackTrace(Throwable failure) {
    StringWriter text = new StringWriter();
    failure.printStackTrace(new PrintWriter(text));
    return Secrets.scrub(text.toString()).replaceAll("[\\p{Cc}&&[^\\n\\t]]", " ");
  }

  /** The failure and its causes, outermost first. */
  public static List<Throwable> chain(Throwable failure) {
    List<Throwable> chain = new ArrayList<>();
    for (Throwable link = failure;
        link != null && chain.size() < MAX_DEPTH;
        link = link.getCause()) {
      chain.add(link);
    }
    return chain;
  }

  private static boolean isWrapper(Throwable link) {
    Throwable cause = link.getCause();
    return cause != null
        && (link.getMessage() == null || cause.toString().equals(link.getMessage()));
  }

  private static String message(Throwable link) {
    String message = link.getMessage();
    if (link instanceof java.nio.file.AccessDeniedException) {
      return "access to " + message + " is denied";
    }
    return message == null || message.isBlank() ? link.getClass().getSimpleName() : message;
  }

  private static String line(String text) {
    String line = Secrets.scrub(text).replaceAll("[\\s\\p{Cc}]+", " ").strip();
    return line.length() <= MAX_LENGTH ? line : line.substring(0, MAX_LENGTH) + "…";
  }
}
