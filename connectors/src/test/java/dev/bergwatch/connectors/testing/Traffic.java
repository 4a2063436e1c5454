package dev.bergwatch.connectors.testing;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * What a server was asked, and the faults it answers with. Patterns are regular expressions, found
 * anywhere in {@code METHOD /path?query}. The test's own writers are neither counted nor disturbed.
 */
public final class Traffic {
  private static final int REMEMBERED = 100_000;

  private final Deque<Request> requests = new ArrayDeque<>();
  private final List<Fault> faults = new CopyOnWriteArrayList<>();

  /** Answers with this status and an empty body until the fault is closed. */
  public Fault fail(String pattern, int status) {
    return fail(pattern, status, Integer.MAX_VALUE);
  }

  /** The same, for so many requests. */
  public Fault fail(String pattern, int status, int times) {
    return add(new Fault(pattern, status, times, Duration.ZERO));
  }

  /** Holds requests until the fault is closed, then serves them. */
  public Fault hang(String pattern) {
    return delay(pattern, Duration.ofDays(1));
  }

  public Fault delay(String pattern, Duration delay) {
    return add(new Fault(pattern, 0, Integer.MAX_VALUE, delay));
  }

  /** Ends all faults and forgets the requests so far. */
  public synchronized void reset() {
    faults.forEach(Fault::close);
    requests.clear();
  }

  /** The matching requests, oldest first. */
  public synchronized List<Request> requests(String pattern) {
    Predicate<String> matches = Pattern.compile(pattern).asPredicate();
    return requests.stream().filter(request -> matches.test(request.line())).toList();
  }

  public int count(String pattern) {
    return requests(pattern).size();
  }

  /** The status of each matching request; 0 while it is unanswered. */
  public List<Integer> statuses(String pattern) {
    return requests(pattern).stream().map(request -> request.status().get()).toList();
  }

  synchronized Request record(String line) {
    if (requests.size() == REMEMBERED) {
      requests.removeFirst();
    }
    requests.addLast(new Request(line, new AtomicInteger()));
    return requests.getLast();
  }

  /** Waits as the faults demand, and returns the status to fail with, or 0. */
  int disturb(Request request) throws InterruptedException {
    for (Fault fault : faults) {
      if (fault.pattern.matcher(request.line()).find()
          && fault.hits.getAndIncrement() < fault.times) {
        fault.ended.await(fault.delay.toMillis(), TimeUnit.MILLISECONDS);
        if (fault.status != 0) {
          return fault.status;
        }
      }
    }
    return 0;
  }

  private Fault add(Fault fault) {
    faults.add(fault);
    return fault;
  }

  /** One request. */
  public record Request(String line, AtomicInteger status) {}

  /** A fault in force. */
  public final class Fault implements AutoCloseable {
    private final Pattern pattern;
    private final int status;
    private final int times;
    private final Duration delay;
    private final AtomicInteger hits = new AtomicInteger();
    private final CountDownLatch ended = new CountDownLatch(1);

    private Fault(String pattern, int status, int times, Duration delay) {
      this.pattern = Pattern.compile(pattern);
      this.status = status;
      this.times = times;
      this.delay = delay;
    }

    /** How many requests it has met. */
    public int hits() {
      return Math.min(hits.get(), times);
    }

    @Override
    public void close() {
      faults.remove(this);
      ended.countDown();
    }
  }
}
