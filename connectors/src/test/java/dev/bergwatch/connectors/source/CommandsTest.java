package dev.bergwatch.connectors.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.bergwatch.connectors.control.Command;
import dev.bergwatch.connectors.control.CommandFolder;
import dev.bergwatch.connectors.control.ControlSettings;
import dev.bergwatch.connectors.tail.FileDetail;
import dev.bergwatch.connectors.testing.Lake;
import dev.bergwatch.connectors.testing.TestTable;
import dev.bergwatch.model.event.ChangeEvent;
import dev.bergwatch.model.event.CommandCompleted;
import dev.bergwatch.model.event.CommandCompleted.Status;
import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.FileInfo;
import dev.bergwatch.model.event.Silence;
import dev.bergwatch.model.event.TableBaseline;
import dev.bergwatch.model.event.TableFailure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.catalog.TableIdentifier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Commands through a folder, to the real enumerator and readers. */
class CommandsTest {
  private static final Duration HOUR = Duration.ofHours(1);
  private static final Duration A_WHILE = Duration.ofSeconds(2);

  @TempDir Path folder;
  private final FaultyCatalog catalog = new FaultyCatalog();
  private final DrivenSource source = new DrivenSource(catalog);
  private CommandFolder commands;

  @BeforeEach
  void listen() {
    source.control = new ControlSettings(null, folder.toString(), Set.of("gap"));
    commands = new CommandFolder(folder, () -> Instant.ofEpochMilli(source.nowMs()));
  }

  @AfterEach
  void close() {
    source.close();
  }

  @Test
  void anInventoryGoesOutOnceWhateverFailsWhen() {
    List<DataFile> files = create("orders").append(3);
    create("other").append(1);
    source.start().untilCaughtUp();
    Set<String> ids = new HashSet<>();

    for (int steps = 0; steps < 60; steps++) {
      source.committed.clear();
      Command command = sender().inventory("lake.db.orders");
      commands.send(command);
      for (int step = 1; step <= steps / 2; step++) {
        source.step(2);
        if (step % 3 == 0) {
          source.checkpoint();
        }
      }
      if (steps % 2 == 0) {
        source.failReaders();
      } else {
        source.kill();
        source.parallelism = 1 + steps % 3;
        source.start();
      }
      assertThat(answerTo(command).status()).isEqualTo(Status.ACCEPTED);
      commands.send(command);
      source.runFor(A_WHILE);

      assertThat(source.all(EventType.FILE_EXISTING))
          .as("with a failure after %d steps", steps / 2)
          .allMatch(event -> ids.add(event.id()))
          .extracting(event -> event.data(FileInfo.class).path())
          .containsExactlyInAnyOrderElementsOf(TestTable.paths(files));
      assertThat(source.all(EventType.COMMAND_COMPLETED).stream().distinct())
          .extracting(ChangeEvent::table)
          .containsExactly("lake.db.orders");
    }
  }

  @Test
  void nothingIsAnsweredUntilACheckpointHoldsIt() {
    source.start().untilCaughtUp();
    Command command = sender().silence("lake.*", null, "backfill", HOUR);
    commands.send(command);

    IntStream.range(0, 50).forEach(step -> source.step(1000));

    assertThat(source.emitted)
        .extracting(Event::type)
        .contains(EventType.COMMAND_TAKEN)
        .doesNotContain(EventType.COMMAND_COMPLETED);
    assertThat(commands.takeAnswer(command.id())).isEmpty();
    assertThat(answerTo(command).detail()).contains("matches no watched table");
  }

  @Test
  void aCommandWaitsForAJobThatResumesButNotForOneThatBeginsAfresh() {
    create("orders").append(1);
    source.start().untilCaughtUp().kill();
    commands.send(sender().inventory("lake.db.orders"));
    source.skip(HOUR);

    assertThat(source.start().untilCaughtUp().all(EventType.INVENTORY_COMPLETED)).hasSize(1);

    source.kill();
    commands.send(sender().silence("lake.*", null, "stale", HOUR));
    source.skip(Duration.ofSeconds(1));
    source.stored = new DrivenSource.Stored(null, List.of());
    source.committed.clear();

    assertThat(source.start().untilCaughtUp().all(EventType.COMMAND_TAKEN)).isEmpty();
    assertThat(ask(sender().listSilences()).silences()).isEmpty();
  }

  @Test
  void silencesAreListedUntilTheyEndAndSurviveAKill() {
    create("orders");
    source.start().untilCaughtUp();
    CommandCompleted first = ask(sender().silence("lake.db.*", "gap", "a\nb", HOUR));
    CommandCompleted second = ask(sender().silence("*", null, "all", HOUR.multipliedBy(2)));
    CommandCompleted third = ask(sender().silence("*", null, "more", HOUR.multipliedBy(2)));
    source.kill();
    source.start();

    assertThat(first.detail())
        .startsWith("Silenced gap of lake.db.* until")
        .endsWith("It matches 1 table now.");
    assertThat(ask(sender().unsilence(third.commandId())).status()).isEqualTo(Status.ACCEPTED);
    assertThat(ask(sender().listSilences()).silences())
        .extracting(Silence::id, Silence::reason, Silence::createdBy)
        .containsExactly(
            tuple(first.commandId(), "a\nb", "etl"), tuple(second.commandId(), "all", "etl"));
    source.skip(HOUR);
    assertThat(ask(sender().listSilences()).silences())
        .extracting(Silence::reason)
        .containsExactly("all");
    assertThat(ask(sender().unsilence(first.commandId())).status()).isEqualTo(Status.REFUSED);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          "inventory", "table": "lake.db.nope"                                        | watches no table lake.db.nope
          "inventory", "table": "a\\u001b[2J\\nb"                                      | watches no table a [2J b.
          "inventory"                                                                 | watches no table (none)
          "inventory", "table": "lake.db.orders"                                      | Set watch.files to events
          "silence", "tables": "db.*", "reason": "r", "duration_ms": 9000             | Begin it with a catalog's name: lake
          "silence", "tables": "*", "rule": "gaps", "reason": "r", "duration_ms": 9000 | no rule gaps
          "silence", "tables": "*", "reason": " ", "duration_ms": 9000                | needs a reason
          "silence", "tables": "*", "reason": "r", "duration_ms": 9223372036854775807 | at most 366 days
          "silence", "tables": "*", "reason": "r", "duration_ms": 9000                | over before the job read it
          "unsilence"                                                                 | No silence (none) is in force
          """)
  void aRefusalSaysWhy(String fields, String detail) throws IOException {
    create("orders");
    source.tail(tail -> tail.withFiles(FileDetail.TOTALS));
    source.start().untilCaughtUp();
    String id = "a".repeat(32);
    leave(
        id,
        "{\"id\":\"%s\",\"requested_by\":\"x\",\"sent_at_ms\":-9223372036854775808,\"command\":%s}"
            .formatted(id, fields));

    source.until(() -> !source.all(EventType.COMMAND_COMPLETED).isEmpty());

    CommandCompleted answer =
        source.all(EventType.COMMAND_COMPLETED).get(0).data(CommandCompleted.class);
    assertThat(answer.status()).isEqualTo(Status.REFUSED);
    assertThat(answer.detail()).contains(detail);
  }

  @Test
  void whatIsNoCommandIsClearedAway() throws IOException {
    source.start().untilCaughtUp();
    String id = "b".repeat(32);
    String start = "{\"id\":\"" + id + "\",\"requested_by\":\"x\",\"sent_at_ms\":1,\"command\":";
    for (String junk :
        List.of(
            "",
            "null",
            "[]",
            "[".repeat(5000),
            "x".repeat(100_000),
            start + "\"reboot\"}",
            start + "\"\"}",
            start + "\"inventory\",\"table\":{}}")) {
      Path file = leave(id, junk);
      source.until(() -> Files.notExists(file));
    }

    assertThat(source.all(EventType.COMMAND_TAKEN)).isEmpty();
    assertThat(ask(sender().listSilences()).status()).isEqualTo(Status.ACCEPTED);
  }

  @Test
  void aDescriptionIsWhatANewJobWouldDiscoverAndFollowsTheTablesChanges() {
    TestTable orders = create("orders");
    source.start().untilCaughtUp();
    orders.append(2);
    orders.set("api-token", "hush");
    commands.send(sender().describe());
    source.untilTold("table.described db.orders");

    TableBaseline described =
        source.all(EventType.TABLE_DESCRIBED).get(0).data(TableBaseline.class);
    assertThat(source.story()).endsWith("property.changed db.orders", "table.described db.orders");
    assertThat(described.properties()).containsEntry("api-token", "***");
    assertThat(described.currentSnapshot().summary()).containsEntry("total-data-files", "2");
    try (DrivenSource fresh = new DrivenSource(catalog)) {
      assertThat(fresh.start().untilCaughtUp().all(EventType.TABLE_DISCOVERED).get(0).data())
          .usingRecursiveComparison()
          .ignoringFields("watchedSince")
          .isEqualTo(described);
    }
  }

  @Test
  void aFailingTableIsDescribedByWhatIsKnownOfIt() {
    create("known").append(1);
    create("unknown");
    catalog.failing.add("unknown");
    source.start().untilCaughtUp();
    catalog.failing.add("known");

    ask(sender().describe());
    source.until(() -> source.all(EventType.FAILURE_DESCRIBED).size() == 2);

    assertThat(source.all(EventType.FAILURE_DESCRIBED))
        .allMatch(event -> event.data(TableFailure.class).cause().contains("is unavailable"))
        .extracting(ChangeEvent::subject)
        .containsExactlyInAnyOrder("db.known", "db.unknown");
    assertThat(source.all(EventType.TABLE_DESCRIBED))
        .extracting(
            ChangeEvent::subject, event -> event.data(TableBaseline.class).currentSnapshot())
        .containsExactly(tuple("db.known", null));
  }

  @Test
  void eachTableIsDescribedOnceAcrossARescaleAndANewTableNotAtAll() {
    IntStream.range(0, 60).forEach(i -> create("t" + i));
    source.poll(Duration.ofSeconds(1), 40, Duration.ofSeconds(1));
    source.start().untilCaughtUp();
    commands.send(sender().describe());
    source.until(() -> source.all(EventType.TABLE_DESCRIBED).size() >= 10);
    assertThat(source.all(EventType.TABLE_DESCRIBED)).as("within the budget").hasSizeLessThan(30);

    source.step(1000);
    source.kill();
    source.parallelism = 3;
    create("late");
    source.start().untilTold("table.created db.late").runFor(A_WHILE).kill();
    source.start().runFor(A_WHILE);

    assertThat(source.all(EventType.TABLE_DESCRIBED))
        .extracting(ChangeEvent::subject)
        .hasSize(60)
        .doesNotHaveDuplicates();
  }

  @Test
  void aDescriptionDoesNotWaitForTheNextPollWhateverTheTableIsDoing() {
    create("orders");
    source.poll(HOUR, 200, HOUR);
    source.start();
    IntStream.range(0, 10).forEach(step -> source.step(1000));
    commands.send(sender().describe());
    IntStream.range(0, 10).forEach(step -> source.step(1000));

    assertThat(source.runFor(A_WHILE).story())
        .containsExactly("table.discovered db.orders", "table.described db.orders");
  }

  @Test
  void aSweptTableIsLoadedForEachDescription() {
    try (Lake lake = Lake.jdbc(folder.resolve("lake"));
        DrivenSource swept = new DrivenSource(lake)) {
      lake.create("db.idle").append(1);
      swept.control = source.control;
      swept.start().untilCaughtUp().runFor(A_WHILE);
      CommandFolder sending = new CommandFolder(folder, () -> Instant.ofEpochMilli(swept.nowMs()));

      for (int round = 0; round < 2; round++) {
        sending.send(sender().describe());
        swept.runFor(A_WHILE);
      }

      assertThat(swept.all(EventType.TABLE_DESCRIBED))
          .extracting(ChangeEvent::id)
          .hasSize(2)
          .doesNotHaveDuplicates();
    }
  }

  @Test
  void anAnswerThatCannotBeWrittenAtFirstIsNotLost() throws IOException {
    create("orders");
    source.start().untilCaughtUp();
    Command command = sender().inventory("lake.db.orders");
    Path inTheWay =
        Files.createDirectory(folder.resolve("control/" + command.id() + ".answer.partial"));
    commands.send(command);
    source.runFor(Duration.ofSeconds(10));
    assertThat(commands.takeAnswer(command.id())).isEmpty();

    Files.delete(inTheWay);

    assertThat(answerTo(command).status()).isEqualTo(CommandCompleted.Status.ACCEPTED);
  }

  private TestTable create(String name) {
    TableIdentifier id = TableIdentifier.of("db", name);
    catalog.createTable(id, TestTable.SCHEMA, TestTable.BY_REGION);
    return catalog.open(id);
  }

  private Command.Sender sender() {
    return new Command.Sender("etl", source.nowMs());
  }

  private CommandCompleted ask(Command command) {
    commands.send(command);
    return answerTo(command);
  }

  private CommandCompleted answerTo(Command command) {
    List<ChangeEvent> answer = new ArrayList<>();
    source.until(() -> commands.takeAnswer(command.id()).map(answer::add).orElse(false));
    return answer.get(0).data(CommandCompleted.class);
  }

  private Path leave(String id, String content) throws IOException {
    Path file = Files.writeString(folder.resolve("control/" + id + ".command"), content);
    return Files.setLastModifiedTime(file, FileTime.fromMillis(source.nowMs()));
  }
}
