package dev.bergwatch.analysis.authors;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bergwatch.analysis.alerts.AlertSettings;
import dev.bergwatch.analysis.settings.Section;
import dev.bergwatch.model.event.Alert;
import dev.bergwatch.model.event.AuthorClaim;
import dev.bergwatch.model.event.ChangeEvent;
import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.EventData;
import dev.bergwatch.model.event.EventScope;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.VersionAttributed;
import dev.bergwatch.model.event.VersionAttributed.Evidence;
import dev.bergwatch.model.event.VersionCompleted;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

/**
 * The file is never written again. In it, version 1 is etl's; 2 added snapshot 7; 3 set the owner;
 * and 4 is still open, with ci's claim and an alert waiting for it.
 */
class AuthorStateTest {
  private final TableAuthors feed =
      new TableAuthors(Section.read("", AlertSettings::read), Set.of("lake"));
  private final List<Event> out = new ArrayList<>();

  @Test
  void format1GoesOn() throws IOException {
    AuthorState state;
    try (InputStream in = getClass().getResourceAsStream("/state/authors/table-v1.bin")) {
      state = AuthorState.CODEC.decode(1, in.readAllBytes());
    }
    assertThat(feed.timerMs(state)).hasValue(2_000);

    accept(state, 4, EventType.VERSION_COMPLETED, new VersionCompleted(file(3), null, false, null));
    accept(state, 4, EventType.AUTHOR_CLAIMED, new AuthorClaim("bi", Evidence.SNAPSHOT, "7"));
    accept(
        state,
        4,
        EventType.AUTHOR_CLAIMED,
        new AuthorClaim("qa", Evidence.HOOK, "1-a.metadata.json"));

    assertThat(out)
        .map(Event::decode)
        .map(AuthorStateTest::describe)
        .containsExactly("4 ci", "4 alert by ci", "2 bi");
    assertThat(out.get(0).id()).isEqualTo("93236d694ee4032520d3b96414e1b7e3");
    assertThat(feed.onTimer(state, 630_000, out::add)).isNull();
  }

  @Test
  void refusesALaterFormat() {
    assertThatThrownBy(() -> AuthorState.CODEC.decode(2, new byte[0]))
        .hasMessageContaining("format 2");
  }

  private AuthorState accept(AuthorState state, int version, EventType type, EventData data) {
    return feed.accept(state, scope(version).event(type, data), 0, out::add);
  }

  private static EventScope scope(int version) {
    return new EventScope(
        "id", "lake", "sales.orders", "uuid", file(version), version, "" + version);
  }

  private static String file(int version) {
    return "s3://lake/orders/metadata/" + version + "-a.metadata.json";
  }

  private static String describe(ChangeEvent event) {
    return event.time().toEpochMilli()
        + (event.data() instanceof Alert alert
            ? " alert by " + alert.actor()
            : " " + event.data(VersionAttributed.class).actor());
  }
}
