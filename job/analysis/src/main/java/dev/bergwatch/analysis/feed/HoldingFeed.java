package dev.bergwatch.analysis.feed;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A feed that holds output back for a moment. Someone is waiting for it, so its timers fire to the
 * millisecond, and the feed itself must keep them few.
 */
public interface HoldingFeed<S, O> extends TableFeed<S, O> {
  /** The input has ended, and no timer will fire: lets go of all that is held. */
  @Nullable S flush(S state, Consumer<O> out);
}
