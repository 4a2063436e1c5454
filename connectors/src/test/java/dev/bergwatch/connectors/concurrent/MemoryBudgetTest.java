package dev.bergwatch.connectors.concurrent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.awaitility.Awaitility.await;

import dev.bergwatch.connectors.storage.ParseMemory;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class MemoryBudgetTest {
  private final MemoryBudget budget = new MemoryBudget(1_600);
  private final MemoryBudget.Lease first = budget.lease();
  private final MemoryBudget.Lease second = budget.lease();
  private final MemoryBudget.Lease third = budget.lease();

  @Test
  void readingAheadTakesOnlyWhatIsFree() {
    assertThat(first.tryReserve(1_000)).isTrue();
    assertThat(second.tryReserve(201)).isFalse();
    first.release(1);
    assertThat(second.tryReserve(201)).isTrue();
  }

  @Test
  void oneTaskMayExceedTheBudgetAndTheNextWaitsForIt() {
    first.reserve(10_000);
    CompletableFuture<Void> next = waitingFor(second, 10_000);
    first.close();
    assertThat(next).succeedsWithin(Duration.ofMinutes(1));
  }

  @Test
  void aTaskThatShrinksLetsTheNextOneExceedTheBudget() {
    first.reserve(10_000);
    CompletableFuture<Void> next = waitingFor(second, 10_000);
    first.release(9_000);
    assertThat(next).succeedsWithin(Duration.ofMinutes(1));
  }

  @Test
  void smallTasksGoOnWhileLargeOnesWait() {
    first.reserve(1_200);
    second.reserve(10_000);
    List<MemoryBudget.Lease> begun = Stream.generate(budget::lease).limit(4).toList();
    begun.forEach(lease -> lease.reserve(100));
    assertThat(third.tryReserve(100)).isFalse();

    List<CompletableFuture<Void>> waiting =
        begun.stream().map(lease -> waitingFor(lease, 100)).toList();
    assertThat(third.tryReserve(100)).isTrue();
    begun.forEach(MemoryBudget.Lease::close);
    assertThat(waiting)
        .allSatisfy(
            each ->
                assertThat(each)
                    .failsWithin(Duration.ofMinutes(1))
                    .withThrowableThat()
                    .withCauseInstanceOf(CancellationException.class));
  }

  @Test
  void parsingReservesForTheTextAndKeepsWhatItsResultNeeds() {
    ParseMemory.charging(
        first,
        0.5,
        () -> {
          assertThatCode(() -> ParseMemory.read(new ByteArrayInputStream(new byte[150]), 1_000))
              .doesNotThrowAnyException();
          return assertThat(second.tryReserve(101)).isFalse();
        });
    assertThat(second.tryReserve(601)).isFalse();
    assertThat(second.tryReserve(600)).isTrue();
  }

  @Test
  void aParseAheadGivesUpWhereThereIsNoRoomAndElseHoldsWhatItsResultNeeds() {
    first.reserve(700);
    assertThat(parseAhead(second, 100)).isEmpty();
    assertThat(third.tryReserve(500)).isTrue();
    third.close();

    assertThat(parseAhead(second, 60).orElseThrow().bytes()).isEqualTo(240);
    assertThat(first.tryReserve(261)).isFalse();
  }

  private static Optional<ParseMemory.Held<byte[]>> parseAhead(
      MemoryBudget.Lease lease, int textBytes) {
    return ParseMemory.ifFree(
        lease,
        () -> {
          try {
            return ParseMemory.read(new ByteArrayInputStream(new byte[textBytes]), 1_000);
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        });
  }

  private static CompletableFuture<Void> waitingFor(MemoryBudget.Lease lease, long bytes) {
    CompletableFuture<Void> reserved =
        CompletableFuture.runAsync(() -> lease.reserve(bytes), Threads.cached("test"));
    await().pollDelay(Duration.ZERO).pollInterval(Duration.ofMillis(5)).until(lease::isWaiting);
    return reserved;
  }
}
