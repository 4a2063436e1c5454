package dev.bergwatch.cli.command;

/** Keeps libraries quiet. Must run before the first logger is made; JAVA_OPTS can overrule it. */
final class Logging {
  private static final String PREFIX = "org.slf4j.simpleLogger.";

  private Logging() {}

  /**
   * Sets the levels.
   *
   * @param service whether the command runs unattended, so that its log is its only voice
   */
  static void configure(boolean verbose, boolean service) {
    set("defaultLogLevel", verbose ? "info" : "off");
    set("log.dev.bergwatch", verbose ? "debug" : service ? "info" : "warn");
    set("showDateTime", String.valueOf(verbose || service));
    set("dateTimeFormat", "yyyy-MM-dd'T'HH:mm:ss.SSSXXX");
    set("showThreadName", String.valueOf(verbose));
    set("showLogName", String.valueOf(verbose));
  }

  private static void set(String key, String value) {
    System.getProperties().putIfAbsent(PREFIX + key, value);
  }
}
