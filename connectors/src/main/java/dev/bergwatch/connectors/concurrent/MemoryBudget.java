package dev.bergwatch.connectors.concurrent;

import java.util.concurrent.CancellationException;

/**
 * The bytes that concurrent tasks may hold between them. Safe for many threads.
 *
 * <p>A quarter is kept for small tasks. One task at a time may exceed the budget, so a task that is
 * larger than all of it still runs, and tasks that each hold a part never wait for each other for
 * ever.
 */
public final class MemoryBudget {
  private final long capacity;
  private final Pool small = new Pool();
  private final Pool large = new Pool();
  private final Pool overdraft = new Pool();

  public MemoryBudget(long capacity) {
    this.capacity = capacity;
  }

  /** One of so many equal parts of this process's heap. */
  public static MemoryBudget ofHeap(int parts) {
    return new MemoryBudget(Runtime.getRuntime().maxMemory() / parts);
  }

  public long capacity() {
    return capacity;
  }

  public Lease lease() {
    return new Lease();
  }

  private static final class Pool {
    private long used;
  }

  /** What one task holds. Closing it gives everything back. */
  public final class Lease implements AutoCloseable {
    private Pool pool = small;
    private long held;
    private int waiters;
    private boolean closed;

    /** For memory that the task cannot do without: waits until there is room. */
    public void reserve(long bytes) {
      synchronized (MemoryBudget.this) {
        while (!tryReserve(bytes)) {
          if (closed) {
            throw new CancellationException("The task has ended");
          }
          if (usedByOthers(overdraft) == 0) {
            move(overdraft, held + bytes);
            return;
          }
          // Or the beginnings of many large tasks would fill the small ones' quarter.
          move(large, held);
          awaitRoom();
        }
      }
    }

    /** For reading ahead: takes what is free, and never waits. */
    public boolean tryReserve(long bytes) {
      synchronized (MemoryBudget.this) {
        long total = held + bytes;
        boolean isSmall = total <= capacity / 16 && usedByOthers(small) + total <= capacity / 4;
        boolean fits = !closed && (isSmall || usedByOthers(large) + total <= capacity / 4 * 3);
        if (fits) {
          move(isSmall ? small : large, total);
        }
        return fits;
      }
    }

    /** For memory that is in use already, and that the caller bounds. */
    public void charge(long bytes) {
      synchronized (MemoryBudget.this) {
        if (!closed && !tryReserve(bytes)) {
          move(pool.equals(small) ? large : pool, Math.max(0, held + bytes));
        }
      }
    }

    public void release(long bytes) {
      charge(-bytes);
    }

    public boolean isWaiting() {
      synchronized (MemoryBudget.this) {
        return waiters > 0;
      }
    }

    @Override
    public void close() {
      synchronized (MemoryBudget.this) {
        closed = true;
        move(small, 0);
      }
    }

    private long usedByOthers(Pool other) {
      return other.used - (other.equals(pool) ? held : 0);
    }

    private void move(Pool to, long total) {
      if (total < held || !to.equals(pool)) {
        MemoryBudget.this.notifyAll();
      }
      pool.used -= held;
      pool = to;
      held = total;
      pool.used += held;
    }

    @SuppressWarnings("WaitNotInLoop") // The caller loops.
    private void awaitRoom() {
      waiters++;
      try {
        MemoryBudget.this.wait();
      } catch (InterruptedException e) {
        throw Threads.interrupted();
      } finally {
        waiters--;
      }
    }
  }
}
