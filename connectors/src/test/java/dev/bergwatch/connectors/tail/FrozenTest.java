package dev.bergwatch.connectors.tail;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bergwatch.connectors.catalog.TableFolder;
import dev.bergwatch.connectors.catalog.TableHead;
import dev.bergwatch.connectors.state.StateReader;
import dev.bergwatch.connectors.testing.SampleTable;
import dev.bergwatch.model.event.ChangeEvent;
import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.Fingerprint;
import dev.bergwatch.model.event.Gap;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What this release stored and sent. The literals here must never be regenerated. */
class FrozenTest {
  /** Inside the first manifest of the sample table {@code orders}, after one file. */
  private static final String CURSOR =
      """
      eJztVM1q1UAUvg1XKcU3UFCyUsncZH4ySe6idNOiIHWhC0FKOZmZ2GiSSTMTi730BfRdfAJ3ggquXLhXN76FOrftDVhL
      reCyZxEm38z3nTOHb85aJDCIhFGeguTAQAosOGZS5phLRshKpQVU3hXdSdUZ7w64MzkTBSIkl4iJhKBM8gwxYDEWgioq
      xMh7vWToNAwreKZC3aomPKKHtbIgwUIYzQMVMgIFBUN5nArEMM9RjtMCKZxleQFJEhE+WXAmT41uvvx4+fHzzvnKGN8+
      tYjxit5rVHdZ2Wq0uteVVk1a6HZ7ZSdC122njCl1g4SWSizvGytHby7NfPuiVf7UN7brhfUD34gdVQMqpT+NAr8oVSWN
      P3088+cIDvwG6vn5w5TbDgv8Tu32ZafcdgGVUcFCstLNE/8gOGKSgSl6Y3X9T2R6Iq01ZzBtWStjoW7t/iDABgGodd/Y
      M+iuOWUN1U0cBTfIrUEhHhSctu3PKsC1spwXv3XwYWnmm1aJU7p54j7btW7sjhO1HTSm0F3tNheY0X0nFDruxKHI4Q92
      VnNZ2OxI5o8sWwejeYw373vLm+uPHp7LvBhx7tyJE4zSCGLEWO7M6xAU5ZjGOZWUMfy7eb99enVh3gvz/mfzess1lM31
      r+/3v1/deOt57/5mX9NA66yXJZRyjmOOSUZiTmOEEaOCcgIFgoy5gUyZcis3kIuEFzhmMWExn8DzTl9r+qoKh4+3SP/z
      ONx7GjC3XNm4e2/9wXiNUelmupKCCx6lqSCxEhlkSqSQERDFyBv9AtWtI+s=""";

  private final TableHead orders =
      TableFolder.open(SampleTable.named("orders").folder().toString());

  @Test
  void aStoredCursorResumesWhereItStood() throws IOException {
    Follower follower = new Follower(() -> orders, TailSettings.DEFAULT, false);
    follower.restore(
        StateReader.<Cursor>read(
            Base64.getMimeDecoder().decode(CURSOR), "cursor", in -> CursorFormat.read(in, 1)));
    follower.poll();

    List<Event> rest =
        replay(orders).stream()
            .dropWhile(event -> event.type() != EventType.FILE_ADDED)
            .skip(1)
            .toList();
    assertThat(follower.events())
        .extracting(Event::id)
        .isNotEmpty()
        .isEqualTo(rest.stream().map(Event::id).toList());
  }

  /** Consumers deduplicate by id, also across an upgrade. */
  @ParameterizedTest
  @CsvSource({
    "evolution, 029aa38779f5fb371dd280570e6d5670",
    "refs, 510c800f335bd6bc38c8a7eed96d9208",
    "dv_v3, 3276378a763f653f06acba7caa5e03af",
    "cleaned, ac2d0b88d07bcbcb1853f20ba2cbec09"
  })
  void idsStayWhatTheyWere(String table, String fingerprint) {
    List<Event> events = replay(TableFolder.open(SampleTable.named(table).folder().toString()));
    assertThat(Fingerprint.of(events.stream().map(Event::id).toArray())).hasToString(fingerprint);
  }

  @Test
  void aVersionThatIsCutShortKeepsTheIdOfItsGap() {
    Follower follower =
        new Follower(() -> orders, TailSettings.DEFAULT.withStart(Start.EARLIEST), false);
    follower.pollThrough(EventType.SNAPSHOT_ADDED);

    assertThat(follower.finishDropped())
        .filteredOn(
            event -> event.data() instanceof Gap gap && gap.detail().contains("This version"))
        .extracting(ChangeEvent::id)
        .containsExactly("01cb5a47f8ff0f1467ec0de767789179");
  }

  private static List<Event> replay(TableHead head) {
    List<Event> events = new ArrayList<>();
    Replay.run(head, TailSettings.DEFAULT.withStart(Start.EARLIEST), events::add);
    return events;
  }
}
