package io.sketchbook;

import io.sketchbook.format.KeyHash;
import io.sketchbook.offheap.Pin;
import io.sketchbook.offheap.UnmappedException;
import java.nio.ByteBuffer;
import net.openhft.chronicle.bytes.BytesStore;
import org.agrona.DirectBuffer;

/**
 * A set that may wrongly hold a key, at a stated rate, but never wrongly lacks one.
 *
 * <p>Once {@code add} has returned, every thread of every process finds the key. Of all who add one
 * key, at most one is told {@code true}; nobody is if the key was a false positive. That caller may
 * still die before it acts. Where a key must not be lost, query, act, and then add.
 *
 * <p>A filter so overfull that it errs at ten times its rate (or halfway to 1, if that is less)
 * refuses new keys with {@link SketchFullException}. It refuses a batch whole. An expiring filter
 * refuses once its current generation has used up its share of that error.
 */
@SuppressWarnings("try")
public abstract class MembershipFilter extends SetSketch {
  MembershipFilter(Attachments attachments, Attachment attachment) {
    super(attachments, attachment);
  }

  @Override
  public abstract FilterSpec<?> spec();

  /** Looks for the UTF-8 of a string. */
  public final boolean mightContain(String key) {
    return mightContainHash(KeyHash.of(key));
  }

  /** Looks for the 8 little-endian bytes of a number. */
  public final boolean mightContain(long key) {
    return mightContainHash(KeyHash.of(key));
  }

  /** Looks for a whole array. */
  public final boolean mightContain(byte[] key) {
    return mightContainHash(KeyHash.of(key));
  }

  /** Looks for a slice of an array. */
  public final boolean mightContain(byte[] key, int offset, int length) {
    return mightContainHash(KeyHash.of(key, offset, length));
  }

  /** Looks for the bytes from the position to the limit. */
  public final boolean mightContain(ByteBuffer key) {
    return mightContainHash(KeyHash.of(key));
  }

  /** Looks for a whole buffer. */
  public final boolean mightContain(DirectBuffer key) {
    return mightContainHash(KeyHash.of(key));
  }

  /** Looks for a slice of a buffer. */
  public final boolean mightContain(DirectBuffer key, int offset, int length) {
    return mightContainHash(KeyHash.of(key, offset, length));
  }

  /** Looks for the bytes from the read position to the read limit. */
  public final boolean mightContain(BytesStore<?, ?> key) {
    return mightContainHash(KeyHash.of(key));
  }

  /** Looks for a slice of a store. */
  public final boolean mightContain(BytesStore<?, ?> key, long offset, long length) {
    return mightContainHash(KeyHash.of(key, offset, length));
  }

  /** Looks for a key that {@link KeyHash} has hashed. */
  public final boolean mightContainHash(long hash) {
    while (true) {
      Cells cells = cells();
      try (Pin pin = cells.file.mapping.pinForQuery()) {
        if (cells.file.isCurrent()) {
          return narrow(cells).contains(hash);
        }
      } catch (UnmappedException expected) {
        // The handle moves on.
      }
      moveOnFrom(cells);
    }
  }

  /** Puts the answer for each key at its index in results, and returns how many are true. */
  public final int mightContainAll(KeyBatch batch, boolean[] results) {
    batch.requireResults(results.length);
    return read((cells, keys, out) -> ((FilterCells) cells).containsAll(keys, out), batch, results);
  }

  /** Estimates the number of distinct keys, by reading all the cells. */
  public final long approximateCount() {
    return load().approximateCount();
  }

  /** Estimates the present rate of false positives, by reading all the cells. */
  public final double expectedFpp() {
    return load().expectedFpp();
  }

  /** Returns both of those and more, from one reading. */
  public final FilterLoad load() {
    return read(cells -> narrow(cells).load());
  }

  @Override
  abstract FilterCells narrow(Cells cells);
}
