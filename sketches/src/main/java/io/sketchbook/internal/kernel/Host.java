package io.sketchbook.internal.kernel;

import static io.sketchbook.format.internal.Header.STATE_OFFSET;

import io.sketchbook.format.SketchFormatException;
import io.sketchbook.format.internal.CheckedWord;
import io.sketchbook.format.internal.StateWord;
import io.sketchbook.offheap.UnmappedException;
import io.sketchbook.offheap.Words;
import java.util.function.BooleanSupplier;
import java.util.function.LongUnaryOperator;

/**
 * All that a {@link Kernel} knows of where it lives: its words, which open with the header, and the
 * few things that it cannot do with words alone. {@link #toString} names the sketch in an error.
 */
public abstract class Host {
  public final Words words;

  protected Host(Words words) {
    this.words = words;
  }

  /** Returns the state word as of the caller's last check of it, without reading it again. */
  public abstract long knownState();

  /**
   * Says false once nobody will read these words again. A kernel asks before it refuses a key,
   * since the caller will then repeat its update elsewhere.
   */
  public abstract boolean isLive();

  /** Says whether some writes to these words may have been lost, and later ones kept. */
  public abstract boolean mayHaveLostAdds();

  /**
   * Returns once a power loss can no longer take the writes so far and go unnoticed. An update
   * calls it before a write that would do harm if it were kept without them.
   */
  public abstract void requireWriterMark();

  /** Says whether no other thread or process can see these words yet. */
  public abstract boolean isPrivate();

  /**
   * Runs some upkeep, such as wiping a table, unless another thread or process is doing any. Says
   * whether it ran and returned true.
   *
   * @param verb what to call the work in an error
   */
  public abstract boolean tryUpkeep(String verb, BooleanSupplier work);

  /** Waits until nobody else is growing the sketch or doing other upkeep, and then runs some. */
  public abstract void upkeep(String verb, Runnable work);

  /** Lets a kernel grow. It is given the extents that exist, now and before any later query. */
  public abstract Extents extents(Extents.Reader reader);

  /** Lets a kernel whose layout has successors move into them. */
  public abstract Successors successors();

  /** Ends a call on words that nobody will read again, so that its caller repeats it elsewhere. */
  public final void requireLive() {
    if (!isLive()) {
      throw new UnmappedException();
    }
  }

  /** Returns the error for words that hold what no update could have written. */
  public abstract SketchFormatException damaged(String cause);

  public final long state() {
    return checkedWord(STATE_OFFSET);
  }

  /** Reads a word of the header, and throws if it fails its check. */
  public final long checkedWord(long offset) {
    long word = words.getVolatile(offset);
    if (!CheckedWord.isIntact(word)) {
      throw damaged("its header word at " + offset + " fails its check");
    }
    return word;
  }

  public final void updateState(LongUnaryOperator change) {
    while (!tryUpdateState(words, change)) {
      state(); // Throws, unless the damage has gone.
    }
  }

  /** Sets flags in the state word, and leaves it untouched if it has them. */
  public final void raise(int flags) {
    if (!StateWord.has(state(), flags)) {
      updateState(state -> StateWord.with(state, flags));
    }
  }

  /** Changes the state word of any header, or says false and leaves it alone if it is damaged. */
  public static boolean tryUpdateState(Words header, LongUnaryOperator change) {
    while (true) {
      long state = header.getVolatile(STATE_OFFSET);
      if (!CheckedWord.isIntact(state)) {
        return false;
      } else if (header.compareAndSet(STATE_OFFSET, state, change.applyAsLong(state))) {
        return true;
      }
    }
  }
}
