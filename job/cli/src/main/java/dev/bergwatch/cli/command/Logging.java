package dev.bergwatch.cli.command;

import dev.bergwatch.cli.local.CheckpointFailureLog;
import org.slf4j.ILoggerFactory;
import org.slf4j.Logger;
import org.slf4j.simple.SimpleServiceProvider;

/** Keeps libraries quiet. Must run before the first logger is made; JAVA_OPTS can overrule it. */
public final class Logging extends SimpleServiceProvider {
  private static final String PREFIX = "org.slf4j.simpleLogger.";

  /** For SLF4J, which asks this for every logger. */
  public Logging() {}

  @Override
  public ILoggerFactory getLoggerFactory() {
    ILoggerFactory simple = super.getLoggerFactory();
    return name -> {
      Logger logger = simple.getLogger(name);
      return name.equals(CheckpointFailureLog.FLINK_LOGGER) && !logger.isWarnEnabled()
          ? new CheckpointFailureLog()
          : logger;
    };
  }

  /**
   * Sets the levels.
   *
   * @param service whether the command runs unattended, so that its log is its only voice
   */
  static void configure(boolean verbose, boolean service) {
    System.getProperties().putIfAbsent("slf4j.provider", Logging.class.getName());
    // Or SLF4J announces that provider on stderr.
    System.getProperties().putIfAbsent("slf4j.internal.verbosity", "WARN");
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
