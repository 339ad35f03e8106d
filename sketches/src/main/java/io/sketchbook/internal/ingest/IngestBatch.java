package io.sketchbook.internal.ingest;

import io.sketchbook.format.KeyHash;
import io.sketchbook.format.internal.StateWord;
import io.sketchbook.internal.batch.Batch;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.agrona.DirectBuffer;
import org.agrona.collections.LongHashSet;
import org.agrona.concurrent.MessageHandler;
import org.agrona.concurrent.UnsafeBuffer;

/**
 * The messages that an ingest agent has in hand, and the steps that they go through. It remembers
 * its place, so that after an exception no step is left out and none is done twice.
 */
public final class IngestBatch {
  /** Wraps {@code key} around the bytes of a message that are its key. */
  public interface Locator {
    void locate(int type, DirectBuffer message, DirectBuffer key);
  }

  /** Counts one key in a sketch that keeps bytes, or throws if they are too many. */
  public interface KeyCounter {
    void count(long hash, DirectBuffer key);
  }

  private static final byte[] NO_KEY = {};

  private final MessageCursor cursor;
  private final Locator locator;
  private final int form;
  private final Batch keys;
  private final List<Runnable> steps = new ArrayList<>();
  private final DirectBuffer message = new UnsafeBuffer();
  private final DirectBuffer key = new UnsafeBuffer();

  private int step;
  private int nextMessage;

  /**
   * @param keys the batch that the steps work on
   * @param form the form of the keys, as a flag of the state word
   */
  public IngestBatch(MessageCursor cursor, Batch keys, Locator locator, int form) {
    this.cursor = cursor;
    this.keys = keys;
    this.locator = locator;
    this.form = form;
  }

  /** Appends a step that works on the whole batch. */
  public void plan(Runnable step) {
    steps.add(step);
  }

  /** Appends the steps that add keys to a filter, and then hand on those that it calls new. */
  public void planAtMostOnce(Consumer<boolean[]> add, MessageHandler handler) {
    boolean[] isNew = new boolean[keys.capacity()];
    steps.add(() -> add.accept(isNew));
    steps.add(() -> handOn(isNew, false, handler));
  }

  /** Appends the steps that hand on the keys that a filter lacks, and then add them to it. */
  public void planAtLeastOnce(Consumer<boolean[]> query, MessageHandler handler, Runnable add) {
    boolean[] isNew = new boolean[keys.capacity()];
    LongHashSet inThisBatch = new LongHashSet(2 * keys.capacity());
    steps.add(() -> findNew(query, inThisBatch, isNew));
    steps.add(() -> handOn(isNew, true, handler));
    steps.add(add);
  }

  /**
   * Appends a step for a sketch that keeps the bytes of keys. It refuses a whole batch for one key
   * that is too long, and is then given the keys one at a time.
   *
   * @param add counts the keys of {@code kept}
   */
  public void planKept(Object sketch, Batch kept, Runnable add, KeyCounter counter) {
    steps.add(
        () -> {
          if (nextMessage > 0 || !countAll(kept, add)) {
            countEach(sketch, counter);
          }
        });
  }

  /**
   * Appends the steps that pair each key with its message's group, and then add the pairs. The
   * pairs have batches of their own, since a message without a group is left out of them.
   */
  public void planPairs(Object sketch, Locator group, Batch groups, Batch members, Runnable add) {
    steps.add(() -> pairEach(sketch, group, groups, members));
    steps.add(
        () -> {
          add.run();
          groups.clear();
          members.clear();
        });
  }

  /** Finishes the messages in hand, or else the ring's next, and returns their number. */
  public int process() {
    if (keys.size() == 0) {
      fill();
    }
    int count = keys.size();
    if (count > 0) {
      for (; step < steps.size(); step++) {
        steps.get(step).run();
        nextMessage = 0;
      }
      cursor.free(count);
      keys.clear();
      step = 0;
    }
    return count;
  }

  /** Returns a number that changes whenever the work gets further. */
  public long progress() {
    return KeyHash.of(cursor.head()) + ((long) step << Integer.SIZE) + nextMessage;
  }

  private void fill() {
    int count = cursor.peek();
    for (int i = 0; i < count; i++) {
      try {
        keys.addHash(KeyHash.of(keyOf(i)), form);
      } catch (RuntimeException e) {
        // A later message without a key waits until it is the first of a batch.
        if (i > 0) {
          return;
        }
        String what = "a message of type " + cursor.type(i) + " and " + cursor.length(i) + " bytes";
        cursor.free(1);
        throw new IllegalArgumentException("passed over " + what + ": " + e, e);
      }
    }
  }

  private DirectBuffer locate(Locator finder, int i, String what) {
    message.wrap(cursor.buffer(), cursor.index(i), cursor.length(i));
    key.wrap(NO_KEY);
    finder.locate(cursor.type(i), message, key);
    if (key.byteArray() == NO_KEY) {
      throw new IllegalArgumentException("the locator wrapped no " + what);
    }
    return key;
  }

  private DirectBuffer keyOf(int i) {
    locate(locator, i, "key");
    if (form == StateWord.LONG_KEYS && key.capacity() != Long.BYTES) {
      throw new IllegalArgumentException("a key of " + key.capacity() + " bytes is not a long");
    }
    return key;
  }

  private void findNew(Consumer<boolean[]> query, LongHashSet inThisBatch, boolean[] isNew) {
    query.accept(isNew);
    inThisBatch.clear();
    for (int i = 0; i < keys.size(); i++) {
      isNew[i] = !isNew[i] && inThisBatch.add(keys.hash(i));
    }
  }

  private void handOn(boolean[] isNew, boolean repeatsFailed, MessageHandler handler) {
    for (int i = nextMessage; i < keys.size(); i++) {
      if (isNew[i]) {
        // This is where the work goes on if the handler throws.
        nextMessage = repeatsFailed ? i : i + 1;
        handler.onMessage(cursor.type(i), cursor.buffer(), cursor.index(i), cursor.length(i));
      }
    }
  }

  /** Says false, having counted nothing, if a key is too long. */
  private boolean countAll(Batch kept, Runnable add) {
    kept.clear();
    try {
      for (int i = 0; i < keys.size(); i++) {
        DirectBuffer bytes = keyOf(i);
        kept.add(keys.hash(i), form, bytes, 0, bytes.capacity());
      }
      add.run();
      return true;
    } catch (IllegalArgumentException tooLong) {
      return false;
    }
  }

  private void countEach(Object sketch, KeyCounter counter) {
    for (; nextMessage < keys.size(); nextMessage++) {
      DirectBuffer bytes = keyOf(nextMessage);
      try {
        counter.count(keys.hash(nextMessage), bytes);
      } catch (IllegalArgumentException tooLong) {
        throw passOver(sketch, tooLong);
      }
    }
  }

  private void pairEach(Object sketch, Locator group, Batch groups, Batch members) {
    for (; nextMessage < keys.size(); nextMessage++) {
      try {
        DirectBuffer name = locate(group, nextMessage, "group");
        groups.add(KeyHash.of(name), StateWord.BYTE_KEYS, name, 0, name.capacity());
      } catch (RuntimeException noGroup) {
        throw passOver(sketch, noGroup);
      }
      members.addHash(keys.hash(nextMessage), form);
    }
  }

  /** Moves one sketch's step past the message in hand, and returns the report of that. */
  private IllegalArgumentException passOver(Object sketch, RuntimeException cause) {
    nextMessage++;
    return new IllegalArgumentException(
        sketch + " passed over a message: " + cause.getMessage(), cause);
  }
}
