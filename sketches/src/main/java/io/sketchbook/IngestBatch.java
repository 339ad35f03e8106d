package io.sketchbook;

import io.sketchbook.IngestAgent.Delivery;
import io.sketchbook.IngestAgent.KeyLocator;
import io.sketchbook.format.KeyHash;
import java.util.ArrayList;
import java.util.List;
import org.agrona.DirectBuffer;
import org.agrona.collections.LongHashSet;
import org.agrona.concurrent.MessageHandler;
import org.agrona.concurrent.UnsafeBuffer;

/**
 * The messages that an {@link IngestAgent} has in hand, and the steps that they go through. It
 * remembers its place, so that after an exception no step is left out and none is done twice.
 */
final class IngestBatch {
  private static final byte[] NO_KEY = {};

  private final RingWindow window;
  private final KeyLocator locator;
  private final KeyForm form;
  private final KeyBatch keys;
  private final List<Runnable> steps = new ArrayList<>();
  private final DirectBuffer message = new UnsafeBuffer();
  private final DirectBuffer key = new UnsafeBuffer();

  private int step;
  private int nextMessage;

  IngestBatch(RingWindow window, int capacity, KeyLocator locator, KeyForm form) {
    this.window = window;
    this.locator = locator;
    this.form = form;
    keys = new KeyBatch(capacity);
  }

  /** Appends the steps that add keys to a filter and hand on the new ones. */
  void planFirstSeen(MembershipFilter filter, Delivery delivery, MessageHandler handler) {
    boolean[] isNew = new boolean[keys.capacity()];
    if (delivery == Delivery.AT_MOST_ONCE) {
      steps.add(() -> filter.addAll(keys, isNew));
      steps.add(() -> handOn(isNew, delivery, handler));
    } else {
      LongHashSet inThisBatch = new LongHashSet(2 * keys.capacity());
      steps.add(() -> findNew(filter, inThisBatch, isNew));
      steps.add(() -> handOn(isNew, delivery, handler));
      plan(filter);
    }
  }

  /** Appends the step that adds keys to a sketch. */
  void plan(Sketch sketch) {
    if (sketch instanceof TopK topK) {
      steps.add(() -> countEach(topK));
    } else if (sketch instanceof FrequencySketch counts) {
      steps.add(() -> counts.addAll(keys));
    } else {
      steps.add(() -> ((SetSketch) sketch).addAll(keys));
    }
  }

  /** Finishes the messages in hand, or else the ring's next, and returns their number. */
  int process() {
    if (keys.isEmpty()) {
      fill();
    }
    int count = keys.size();
    if (count > 0) {
      for (; step < steps.size(); step++) {
        steps.get(step).run();
        nextMessage = 0;
      }
      window.free(count);
      keys.clear();
      step = 0;
    }
    return count;
  }

  /** Returns a number that changes whenever the work gets further. */
  long progress() {
    return KeyHash.of(window.head()) + ((long) step << Integer.SIZE) + nextMessage;
  }

  private void fill() {
    int count = window.peek();
    for (int i = 0; i < count; i++) {
      try {
        keys.addHash(KeyHash.of(keyOf(i)), form);
      } catch (RuntimeException e) {
        // A later message without a key waits until it is the first of a batch.
        if (i > 0) {
          return;
        }
        String what = "a message of type " + window.type(i) + " and " + window.length(i) + " bytes";
        window.free(1);
        throw new IllegalArgumentException("passed over " + what + ": " + e, e);
      }
    }
  }

  private DirectBuffer keyOf(int i) {
    message.wrap(window.buffer(), window.index(i), window.length(i));
    key.wrap(NO_KEY);
    locator.locate(window.type(i), message, key);
    if (key.byteArray() == NO_KEY) {
      throw new IllegalArgumentException("the locator wrapped no key");
    }
    if (form == KeyForm.LONG && key.capacity() != Long.BYTES) {
      throw new IllegalArgumentException("a key of " + key.capacity() + " bytes is not a long");
    }
    return key;
  }

  private void findNew(MembershipFilter filter, LongHashSet inThisBatch, boolean[] isNew) {
    filter.mightContainAll(keys, isNew);
    inThisBatch.clear();
    for (int i = 0; i < keys.size(); i++) {
      isNew[i] = !isNew[i] && inThisBatch.add(keys.hash(i));
    }
  }

  private void handOn(boolean[] isNew, Delivery delivery, MessageHandler handler) {
    for (int i = nextMessage; i < keys.size(); i++) {
      if (isNew[i]) {
        // This is where the work goes on if the handler throws.
        nextMessage = delivery == Delivery.AT_LEAST_ONCE ? i : i + 1;
        handler.onMessage(window.type(i), window.buffer(), window.index(i), window.length(i));
      }
    }
  }

  /** A top-K needs the bytes of a few keys, and a batch would have to copy them all. */
  private void countEach(TopK topK) {
    for (; nextMessage < keys.size(); nextMessage++) {
      DirectBuffer bytes = keyOf(nextMessage);
      try {
        topK.count(keys.hash(nextMessage), 1, form.flag, bytes, 0, bytes.capacity());
      } catch (IllegalArgumentException tooLong) {
        nextMessage++;
        throw new IllegalArgumentException(
            topK + " passed over a message: " + tooLong.getMessage(), tooLong);
      }
    }
  }
}
