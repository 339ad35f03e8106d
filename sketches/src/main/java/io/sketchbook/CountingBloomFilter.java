package io.sketchbook;

import io.sketchbook.format.KeyHash;
import io.sketchbook.offheap.Pin;
import io.sketchbook.offheap.UnmappedException;
import java.nio.ByteBuffer;
import net.openhft.chronicle.bytes.BytesStore;
import org.agrona.DirectBuffer;

/**
 * A Bloom filter from which keys can be removed, at four to five times the size.
 *
 * <p>It counts every add, so a key added twice must be removed twice, and racing adders of a new
 * key may all be told {@code true}. Remove only what was added: removing a false positive makes
 * other keys vanish. {@code remove} returns false, and changes nothing, for a key that is certainly
 * absent. A key added 15 times or more stays for good.
 */
@SuppressWarnings("try")
public final class CountingBloomFilter extends MembershipFilter {
  CountingBloomFilter(Attachments attachments, Attachment attachment) {
    super(attachments, attachment);
  }

  @Override
  public CountingBloomSpec spec() {
    return (CountingBloomSpec) read(cells -> cells.spec);
  }

  /** Removes the UTF-8 of a string. */
  public boolean remove(String key) {
    return removeHash(KeyHash.of(key));
  }

  /** Removes the 8 little-endian bytes of a number. */
  public boolean remove(long key) {
    return removeHash(KeyHash.of(key));
  }

  /** Removes a whole array. */
  public boolean remove(byte[] key) {
    return removeHash(KeyHash.of(key));
  }

  /** Removes a slice of an array. */
  public boolean remove(byte[] key, int offset, int length) {
    return removeHash(KeyHash.of(key, offset, length));
  }

  /** Removes the bytes from the position to the limit. */
  public boolean remove(ByteBuffer key) {
    return removeHash(KeyHash.of(key));
  }

  /** Removes a whole buffer. */
  public boolean remove(DirectBuffer key) {
    return removeHash(KeyHash.of(key));
  }

  /** Removes a slice of a buffer. */
  public boolean remove(DirectBuffer key, int offset, int length) {
    return removeHash(KeyHash.of(key, offset, length));
  }

  /** Removes the bytes from the read position to the read limit. */
  public boolean remove(BytesStore<?, ?> key) {
    return removeHash(KeyHash.of(key));
  }

  /** Removes a slice of a store. */
  public boolean remove(BytesStore<?, ?> key, long offset, long length) {
    return removeHash(KeyHash.of(key, offset, length));
  }

  /** Removes a key that {@link KeyHash} has hashed. */
  public boolean removeHash(long hash) {
    while (true) {
      Cells cells = cells();
      try (Pin pin = cells.file.mapping.pinForUpdate()) {
        if (cells.file.beginUpdate(0)) {
          boolean removed = narrow(cells).remove(hash);
          if (cells.file.confirmUpdate()) {
            return removed;
          }
        }
      } catch (UnmappedException expected) {
        // The handle moves on.
      }
      moveOnFrom(cells);
    }
  }

  /** Puts what {@code remove} says for each key at its index in results, and counts the trues. */
  public int removeAll(KeyBatch batch, boolean[] results) {
    batch.requireResults(results.length);
    return update(
        0, (cells, keys, out) -> ((CountingCells) cells).removeAll(keys, out), batch, results);
  }

  /**
   * Adds the counters of another filter to these, so merging twice counts twice.
   *
   * @throws IllegalArgumentException if the filters differ in capacity, rate or seed
   * @throws SketchFullException if the union would be overfull
   */
  public void merge(CountingBloomFilter other) {
    mergeFrom(other);
  }

  @Override
  CountingCells narrow(Cells cells) {
    return (CountingCells) cells;
  }
}
