package io.sketchbook.internal.kernel;

import io.sketchbook.format.internal.Layout;
import io.sketchbook.offheap.Words;
import java.util.function.Consumer;
import java.util.function.DoubleConsumer;

/**
 * The words into which a kernel moves to change its size. The header of each range of words can
 * name a <em>successor</em>, once and for good, so they form a chain that starts at the host's own
 * words. The sketch is the whole chain, until a later link is promoted to be the first.
 */
public interface Successors {
  int PREPARED_BYTES = 4096;

  /** One link of the chain, whose words open with a header. */
  record Link(long id, Layout layout, Words words) {}

  /** Returns the link that a header names. Ends the call as {@link Host#requireLive} does. */
  Link open(long id);

  /**
   * Gives a link a successor, unless it gets another first.
   *
   * @param prepare writes what the first {@link #PREPARED_BYTES} need besides the header
   * @param progress is told often which share of the work is done
   */
  void append(Words link, Layout layout, Consumer<Words> prepare, DoubleConsumer progress);

  /** Returns a number that differs after a reboot, or 0 if an unsynced write may have been lost. */
  long memoryId();

  /** Says whether {@link #memoryId} would return this, and is quick to say no. */
  boolean isMemoryId(long id);

  /**
   * Lets background work wait a moment before it promotes a link. Says false, at once, if the
   * earlier links should go now: the store is closing, or the disk is short of space.
   */
  boolean linger(long chainBytes);

  /** Makes a link the first, once it has all that the earlier ones hold. The caller does upkeep. */
  void promote(long id);

  /**
   * Begins some work on another thread, for which the words stay mapped and closing the store
   * waits. A failure ends it silently, since the adds that need its result then do it themselves.
   */
  void inBackground(Runnable work);
}
