package dev.bergwatch.connectors.tail;

import static dev.bergwatch.model.event.EventType.FILE_ADDED;
import static dev.bergwatch.model.event.EventType.PARTITION_PUBLISHED;
import static dev.bergwatch.model.event.EventType.SNAPSHOT_PUBLISHED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bergwatch.connectors.catalog.TableFolder;
import dev.bergwatch.connectors.testing.Clicks;
import dev.bergwatch.connectors.testing.SampleTable;
import dev.bergwatch.connectors.testing.TestFiles;
import dev.bergwatch.model.event.ChangeEvent;
import dev.bergwatch.model.event.ColumnTotal;
import dev.bergwatch.model.event.FileInfo;
import dev.bergwatch.model.event.SnapshotInfo;
import dev.bergwatch.model.policy.Glob;
import dev.bergwatch.model.policy.Masking;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Metrics;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ColumnTotalsTest extends TailFixture {
  @ParameterizedTest
  @MethodSource("dev.bergwatch.connectors.testing.SampleTable#all")
  void totalsAreTheSumsOfTheFileEventsAlsoWithoutThem(SampleTable sample) {
    List<ChangeEvent> events = replay(sample.head().toString(), EARLIEST);
    List<SnapshotInfo> published = dataOf(events, SNAPSHOT_PUBLISHED, SnapshotInfo.class);

    for (SnapshotInfo snapshot : published) {
      if (snapshot.complete()) {
        assertSums(
            snapshot,
            dataOf(events, FILE_ADDED, FileInfo.class).stream()
                .filter(file -> file.snapshotId().equals(snapshot.snapshotId()))
                .filter(file -> file.content().equals("data"))
                .toList());
      } else {
        assertThat(snapshot.columns()).isNull();
      }
    }
    assertThat(published(sample.head().toString(), EARLIEST.withFiles(FileDetail.TOTALS)))
        .isEqualTo(published);
  }

  @Test
  void whatSomeFilesLackIsNeitherZeroNorCovered() {
    Clicks clicks = Clicks.create(lake, "web.clicks");
    DataFile low = clicks.file(Clicks.at("01:00"), 10, 1, -2.5, 3);
    DataFile high = clicks.file(Clicks.at("02:00"), 20, 7, 1, 1e10);
    DataFile bare = clicks.file(Clicks.at("03:00"), new Metrics(40L));
    clicks.append(low, high, bare);
    clicks.append(clicks.file(Clicks.at("04:00"), new Metrics(5L)));

    List<SnapshotInfo> published = published(clicks.table().metadataFile(), EARLIEST);

    SnapshotInfo mixed = published.get(0);
    assertThat(mixed.rowsAdded()).isEqualTo(70);
    assertThat(mixed.columns().subList(1, 3))
        .containsExactly(
            new ColumnTotal(
                2, "customer", "string", 30, 30L, 8L, null, 0, null, null, 1, null, null),
            new ColumnTotal(
                3, "amount", "double", 30, 30L, 0L, 0L, 30, "-2.5", "1.0E10", null, 0, 1));
    assertThat(mixed.sampleFiles()).containsExactly(low.location(), high.location());
    assertThat(published.get(1).columns()).isEmpty();
    assertThat(published.get(1).rowsAdded()).isEqualTo(5);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aHiddenPartitionColumnShowsInNeitherBoundsNorPaths(boolean hidesPaths) {
    orders.append("canary", 1);
    Masking masking =
        new Masking(true, List.of(), null, List.of(new Glob("region")), false, hidesPaths);
    TailSettings settings =
        new TailSettings(
            Start.EARLIEST, FileDetail.TOTALS, false, masking, Duration.ZERO, List.of());

    SnapshotInfo snapshot = published(orders.metadataFile(), settings).get(0);

    assertThat(snapshot.columns().get(1).values()).isEqualTo(TestFiles.RECORDS);
    assertThat(snapshot.columns().get(1).boundedRows()).isZero();
    assertThat(snapshot.toString()).doesNotContain("canary", "/data/");
  }

  @ParameterizedTest
  @EnumSource(names = {"EVENTS", "TOTALS"})
  void aRestoreAfterTheFilesReadsThemAgain(FileDetail detail) {
    Follower follower = caughtUp(LATEST.withFiles(detail));
    orders.append(3);
    follower.pollThrough(PARTITION_PUBLISHED);

    assertThat(dataOf(follower.poll(), SNAPSHOT_PUBLISHED, SnapshotInfo.class))
        .isEqualTo(published(orders.metadataFile(), EARLIEST))
        .allMatch(snapshot -> snapshot.columns().get(0).values() == 3 * TestFiles.RECORDS);
  }

  private static void assertSums(SnapshotInfo snapshot, List<FileInfo> files) {
    assertThat(snapshot.rowsAdded())
        .isEqualTo(files.stream().mapToLong(FileInfo::recordCount).sum());
    List<FileInfo.Column> all = files.stream().flatMap(file -> file.columns().stream()).toList();
    assertThat(snapshot.columns())
        .extracting(ColumnTotal::id)
        .isEqualTo(all.stream().map(FileInfo.Column::id).distinct().sorted().toList());
    for (ColumnTotal total : snapshot.columns()) {
      List<FileInfo.Column> parts = all.stream().filter(part -> part.id() == total.id()).toList();
      Comparator<String> order = orderOf(String.valueOf(total.type()));
      assertThat(
              Arrays.asList(
                  total.values(), total.nulls(), total.nans(), total.lower(), total.upper()))
          .as(total.name())
          .containsExactly(
              present(parts, FileInfo.Column::values).stream().reduce(Long::sum).orElse(null),
              present(parts, FileInfo.Column::nulls).stream().reduce(Long::sum).orElse(null),
              present(parts, FileInfo.Column::nans).stream().reduce(Long::sum).orElse(null),
              present(parts, FileInfo.Column::lower).stream().min(order).orElse(null),
              present(parts, FileInfo.Column::upper).stream().max(order).orElse(null));
    }
  }

  private static <T> List<T> present(
      List<FileInfo.Column> parts, Function<FileInfo.Column, T> field) {
    return parts.stream().map(field).filter(Objects::nonNull).toList();
  }

  private static Comparator<String> orderOf(String type) {
    if (type.matches("float|double")) {
      return Comparator.comparing(Double::valueOf);
    }
    return type.matches("int|long|decimal.*")
        ? Comparator.comparing(BigDecimal::new)
        : Comparator.comparing(
            text -> text.getBytes(StandardCharsets.UTF_8), Arrays::compareUnsigned);
  }

  private static List<SnapshotInfo> published(String metadataFile, TailSettings settings) {
    return dataOf(replay(metadataFile, settings), SNAPSHOT_PUBLISHED, SnapshotInfo.class);
  }

  private static List<ChangeEvent> replay(String metadataFile, TailSettings settings) {
    List<ChangeEvent> events = new ArrayList<>();
    Replay.run(TableFolder.open(metadataFile), settings, event -> events.add(event.decode()));
    return events;
  }
}
