package dev.bergwatch.cli.local;

import dev.bergwatch.connectors.storage.Failures;
import java.util.Set;
import org.apache.flink.runtime.checkpoint.CheckpointException;
import org.apache.flink.runtime.checkpoint.CheckpointFailureReason;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import org.slf4j.Marker;
import org.slf4j.event.Level;
import org.slf4j.helpers.LegacyAbstractLogger;

/**
 * Stands in for the one logger to which Flink tells why a checkpoint failed, and logs that cause as
 * a line of ours. Flink drops it from the job's failure and from its checkpoint statistics.
 */
public final class CheckpointFailureLog extends LegacyAbstractLogger {
  /** Text, so that a command which starts no Flink loads none of it. */
  public static final String FLINK_LOGGER =
      "org.apache.flink.runtime.checkpoint.CheckpointFailureManager";

  private static final long serialVersionUID = 1L;

  /** Those that Flink counts. The others follow from a start, a stop or a restart. */
  private static final Set<CheckpointFailureReason> FAULTS =
      Set.of(
          CheckpointFailureReason.IO_EXCEPTION,
          CheckpointFailureReason.CHECKPOINT_DECLINED,
          CheckpointFailureReason.CHECKPOINT_EXPIRED,
          CheckpointFailureReason.CHECKPOINT_ASYNC_EXCEPTION,
          CheckpointFailureReason.FINALIZE_CHECKPOINT_FAILURE);

  @Override
  protected void handleNormalizedLoggingCall(
      Level level,
      @Nullable Marker marker,
      String message,
      Object @Nullable [] arguments,
      @Nullable Throwable thrown) {
    if (thrown instanceof CheckpointException failure
        && FAULTS.contains(failure.getCheckpointFailureReason())) {
      LoggerFactory.getLogger(CheckpointFailureLog.class)
          .warn("A checkpoint failed: {}", Failures.describe(failure));
    }
  }

  @Override
  protected @Nullable String getFullyQualifiedCallerName() {
    return null;
  }

  @Override
  public boolean isTraceEnabled() {
    return false;
  }

  @Override
  public boolean isDebugEnabled() {
    return false;
  }

  @Override
  public boolean isInfoEnabled() {
    return false;
  }

  @Override
  public boolean isWarnEnabled() {
    return true;
  }

  @Override
  public boolean isErrorEnabled() {
    return true;
  }
}
