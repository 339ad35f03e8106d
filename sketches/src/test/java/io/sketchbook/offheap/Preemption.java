package io.sketchbook.offheap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sketchbook.format.internal.Layout;
import java.nio.file.Path;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import java.util.function.LongUnaryOperator;

/** Words on the heap that let a rival run just before one chosen access. */
public final class Preemption extends Words {
  private final long[] memory;
  private final int step;
  private int accesses;
  private long allAccesses;
  private Runnable rival;

  private Preemption(Layout layout, int step) {
    super(Path.of("heap"), layout.byteSize());
    this.step = step;
    memory = new long[(int) (layout.byteSize() / Long.BYTES)];
  }

  /** Plays a scene on fresh words once for each access of the call that it passes to a race. */
  public static void atEveryStep(Layout layout, Consumer<Preemption> scene) {
    Preemption preemption;
    int step = 0;
    do {
      preemption = new Preemption(layout, step++);
      scene.accept(preemption);
    } while (preemption.accesses >= step);
    assertThat(step).as("steps").isGreaterThan(2);
  }

  /** Returns fresh words on which no rival runs, for a test that counts accesses. */
  public static Preemption never(Layout layout) {
    return new Preemption(layout, -1);
  }

  public long allAccesses() {
    return allAccesses;
  }

  /** Runs a call, and all of a rival in the middle of it or else after it. */
  public void race(Runnable call, Runnable rival) {
    this.rival = rival;
    call.run();
    runRival();
  }

  /** Runs a call up to the chosen access, or else to its end. */
  public void kill(Runnable call) {
    Runnable death =
        () -> {
          throw new CancellationException();
        };
    assertThatThrownBy(() -> race(call, death)).isInstanceOf(CancellationException.class);
  }

  @Override
  public long getPlain(long offset) {
    allAccesses++;
    if (rival != null && accesses++ == step) {
      runRival();
    }
    return memory[(int) (offset / Long.BYTES)];
  }

  @Override
  public long getVolatile(long offset) {
    return getPlain(offset);
  }

  @Override
  public void setPlain(long offset, long value) {
    update(offset, word -> value);
  }

  @Override
  public boolean compareAndSet(long offset, long expected, long value) {
    return update(offset, word -> word == expected ? value : word) == expected;
  }

  @Override
  public long getAndAdd(long offset, long delta) {
    return update(offset, word -> word + delta);
  }

  @Override
  public void close() {}

  @Override
  void force() {}

  private long update(long offset, LongUnaryOperator function) {
    long before = getPlain(offset);
    memory[(int) (offset / Long.BYTES)] = function.applyAsLong(before);
    return before;
  }

  private void runRival() {
    Runnable pending = rival;
    rival = null;
    if (pending != null) {
      pending.run();
    }
  }
}
