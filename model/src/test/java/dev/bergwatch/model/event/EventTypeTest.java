package dev.bergwatch.model.event;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class EventTypeTest {
  @Test
  void theRouteDecidesWhoSeesAType() {
    assertThat(names(EventType::fileLevel))
        .containsExactly(
            "manifest.added",
            "file.added",
            "file.removed",
            "inventory.started",
            "file.existing",
            "inventory.completed",
            "file.inspected");
    assertThat(names(EventType::internal))
        .containsExactly(
            "table.history",
            "table.current",
            "table.released",
            "author.claimed",
            "reader.status",
            "command.taken",
            "view.resolved",
            "views.current");
    assertThat(names(type -> !type.fromSource()))
        .containsExactly(
            "version.attributed",
            "alert.raised",
            "alert.resolved",
            "maintenance.requested",
            "maintenance.resolved",
            "file.inspected",
            "partition.ready",
            "partition.late",
            "alert.described",
            "silences.changed",
            "maintenance.described");
    assertThat(names(type -> type.route() == EventType.Route.STATUS)).containsExactly("heartbeat");
  }

  private static Stream<String> names(Predicate<EventType> test) {
    return Stream.of(EventType.values()).filter(test).map(EventType::shortName);
  }
}
