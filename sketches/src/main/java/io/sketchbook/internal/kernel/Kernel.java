package io.sketchbook.internal.kernel;

import io.sketchbook.Health;
import io.sketchbook.format.internal.Header;
import io.sketchbook.format.internal.Layout;
import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * The algorithm of one kind of sketch, on hashes and words. A kernel knows no file, name or store,
 * and nothing of closing or replacement. Its caller keeps the words mapped during each call.
 */
public abstract class Kernel {
  /** A sketch as one range of words, which is worked out while writers go on. */
  public interface Copy {
    Layout layout();

    /** Fills a buffer from its position to its limit with the bytes from an offset on. */
    void read(long offset, ByteBuffer block);
  }

  public final Host host;

  /** The layout with which the sketch was made. Only its limits can have changed since. */
  public final Layout layout;

  protected Kernel(Host host, Layout layout) {
    this.host = host;
    this.layout = layout;
  }

  /** Returns the layout with the limits that hold now. */
  public final Layout presentLayout() {
    try {
      return layout.withLimitsWord(host.words.getVolatile(Header.LIMITS_OFFSET));
    } catch (IllegalArgumentException e) {
      throw host.damaged(String.valueOf(e.getMessage()));
    }
  }

  /** Returns how full and how accurate the sketch is, from a sample whose size is fixed. */
  public abstract Health health();

  /** Says false for a kind whose words never change, and so need no sync. */
  public boolean takesUpdates() {
    return true;
  }

  /** Throws if the words hold what no update could have written. Most kinds have no such values. */
  public void verify() {}

  /** Goes on, in the background, with a move into {@link Successors} that has begun. */
  public void resumeRebuild() {}

  /** Puts into the header of a copy what this kind keeps there beside the state. */
  public void describeImage(ByteBuffer header) {}

  /** Returns how to make a copy, for a kind whose words as they lie would not be one. */
  public Optional<Copy> copy() {
    return Optional.empty();
  }

  /** Readies a copy, which nobody else can see yet, to take the place of a sketch. */
  public void restore() {
    verify();
  }

  /** Returns the present length of the sketch, its header included. */
  public long byteSize() {
    return layout.byteSize();
  }

  /**
   * Returns a check that throws if this kernel has no room for a source, together with all the
   * sources that the check was given before. The layout's merge rule has admitted each.
   */
  public Consumer<Kernel> roomCheck() {
    return source -> {};
  }

  /** Takes in a source that the layout's merge rule has admitted, while others use both. */
  public void merge(Kernel source) {
    throw new UnsupportedOperationException(layout.kind().label() + " has no merge");
  }

  /** Throws unless the merge rule of a layout, which an error calls the target, admits this. */
  public final void requireMergeableInto(Layout other, Object target) {
    Optional<String> obstacle = other.mergeRule().obstacleTo(layout);
    if (obstacle.isPresent()) {
      throw mergeRefusal(target, obstacle.get());
    }
  }

  public final IllegalArgumentException mergeRefusal(Object target, String cause) {
    return new IllegalArgumentException("cannot merge " + host + " into " + target + ": " + cause);
  }
}
