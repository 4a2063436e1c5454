package dev.bergwatch.connectors.notification;

/** A connection to a topic or a queue. It is dropped after its first failure. */
interface Receiver extends AutoCloseable {
  /** Waits a while for messages, and hands over those that come. */
  void receive(Inbox inbox);

  /** Makes {@link #receive} end soon. The only method that another thread may call. */
  void abort();

  @Override
  void close();
}
