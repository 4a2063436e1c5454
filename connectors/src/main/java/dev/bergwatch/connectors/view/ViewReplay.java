package dev.bergwatch.connectors.view;

import dev.bergwatch.connectors.catalog.CatalogClient;
import dev.bergwatch.connectors.catalog.ViewHead;
import dev.bergwatch.connectors.concurrent.MemoryBudget;
import dev.bergwatch.connectors.tail.Start;
import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.ViewInfo;
import java.util.Collection;
import java.util.function.Consumer;

/** Gives the events of views without a job, for the commands. Safe for many threads. */
public final class ViewReplay implements AutoCloseable {
  private final ViewClients clients;

  public ViewReplay(ViewSource source) {
    this.clients = new ViewClients(source, MemoryBudget.ofHeap(4));
  }

  /** The view's retained versions from the start on, signals included. */
  public void run(ViewHead head, Start start, Consumer<Event> out) {
    ViewTail tail = clients.tail();
    ViewTail.Step step = tail.begin(head.name(), head.metadata(), start, 0);
    step.events().forEach(out);
    while (!tail.isSettled(step.cursor().settled())) {
      step = tail.advance(step.cursor(), head.metadata(), 0);
      step.events().forEach(out);
    }
  }

  /** The view at its current version. */
  public ViewInfo describe(ViewHead head) {
    return clients.tail().begin(head.name(), head.metadata(), Start.LATEST, 0).cursor().view();
  }

  /** Whether a watched table or view of this full name can be read. */
  public boolean exists(String name) {
    return clients.inputs().exists(name);
  }

  /** One for each catalog. They close with this. */
  public Collection<CatalogClient> clients() {
    return clients.all();
  }

  @Override
  public void close() {
    clients.close();
  }
}
