package dev.bergwatch.job.pipeline;

import dev.bergwatch.connectors.state.CodecSerializer;
import dev.bergwatch.connectors.state.StateCodec;
import dev.bergwatch.model.event.Event;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.apache.flink.api.common.operators.ProcessingTimeService;
import org.apache.flink.api.connector.sink2.Committer;
import org.apache.flink.api.connector.sink2.CommitterInitContext;
import org.apache.flink.api.connector.sink2.CommittingSinkWriter;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SupportsCommitter;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.util.function.SerializableFunction;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Takes the place of a Kafka sink, and prints its elements or drops them.
 *
 * <p>It commits nothing. It has a committer because Kafka's sink has one, and Flink refuses a
 * checkpoint that holds the state of an operator which is gone.
 */
final class StandInSink<T> implements Sink<T>, SupportsCommitter<byte[]> {
  private static final long serialVersionUID = 1L;
  private static final Logger LOG = LoggerFactory.getLogger(StandInSink.class);

  /** Long enough to write a burst of file events in large pieces. */
  private static final long FLUSH_DELAY_MS = 10;

  private final HostLink host;
  private final SerializableFunction<T, Optional<byte[]>> line;

  private StandInSink(HostLink host, SerializableFunction<T, Optional<byte[]>> line) {
    this.host = host;
    this.line = line;
  }

  static StandInSink<Event> printing(HostLink host) {
    return new StandInSink<>(
        host, event -> event.type().internal() ? Optional.empty() : Optional.of(event.json()));
  }

  static <T> StandInSink<T> discarding() {
    return new StandInSink<>(HostLink.NONE, element -> Optional.empty());
  }

  @Override
  public CommittingSinkWriter<T, byte[]> createWriter(WriterInitContext context) {
    return new LineWriter(host.output(), context.getProcessingTimeService());
  }

  @Override
  public Committer<byte[]> createCommitter(CommitterInitContext context) {
    return new Committer<>() {
      @Override
      public void commit(Collection<CommitRequest<byte[]>> restored) {
        if (!restored.isEmpty()) {
          LOG.warn(
              "A feed that went to Kafka exactly once is switched off. Unless the last run was"
                  + " stopped cleanly, its last transaction stays uncommitted");
        }
      }

      @Override
      public void close() {}
    };
  }

  @Override
  public SimpleVersionedSerializer<byte[]> getCommittableSerializer() {
    // What Kafka's committer stored is read without being understood, and never written back.
    return new CodecSerializer<>(
        new StateCodec<>("transaction", bytes -> bytes, List.of(bytes -> bytes)));
  }

  private final class LineWriter implements CommittingSinkWriter<T, byte[]> {
    private final LineOutput output;
    private final ProcessingTimeService clock;
    private boolean unflushed;

    LineWriter(LineOutput output, ProcessingTimeService clock) {
      this.output = output;
      this.clock = clock;
    }

    @Override
    public void write(T element, Context context) {
      line.apply(element).ifPresent(this::print);
    }

    @Override
    public void flush(boolean endOfInput) {
      if (unflushed) {
        output.flush();
        unflushed = false;
      }
    }

    @Override
    public Collection<byte[]> prepareCommit() {
      return List.of();
    }

    @Override
    public void close() {}

    @SuppressWarnings("FutureReturnValueIgnored") // A timer that throws fails the task.
    private void print(byte[] json) {
      output.println(json);
      if (!unflushed) {
        unflushed = true;
        clock.registerTimer(clock.getCurrentProcessingTime() + FLUSH_DELAY_MS, now -> flush(false));
      }
    }
  }
}
