package dev.bergwatch.connectors.source.reader;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bergwatch.connectors.catalog.TableName;
import dev.bergwatch.connectors.lifecycle.LifecycleChange;
import dev.bergwatch.connectors.source.config.SourceNeeds;
import dev.bergwatch.connectors.source.split.TableStatus;
import dev.bergwatch.connectors.tail.Cursor;
import dev.bergwatch.connectors.tail.Origin;
import dev.bergwatch.model.event.Event;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The expected ids are those of the first release, so that a repeat after an upgrade is one. */
class LifecycleEventsTest {
  private static final Cursor CURSOR =
      Cursor.before("table-id", TableName.parse("lake", "db.t"), "uuid", Origin.REPLAY);

  @Test
  void anAnnouncementKeepsItsId() {
    List<Event> events = new ArrayList<>();
    TableStatus status =
        new TableStatus(new LifecycleChange.Failed("403"), 1_000, 2, 0, null, false, false, 0, 0);
    LifecycleEvents.announce(CURSOR, status, null, SourceNeeds.NONE, events::add);
    assertThat(events).extracting(Event::id).containsExactly("476d6f9da7ea031182f50796626fc24e");
  }

  @Test
  void anUncertainDeliveryKeepsItsId() {
    assertThat(LifecycleEvents.deliveryUncertain(CURSOR, TableStatus.NEW, 5).id())
        .isEqualTo("f2de7f38198ea0fecbfb475717d42000");
  }
}
