package io.sketchbook;

import static io.sketchbook.format.internal.StateWord.BYTE_KEYS;
import static io.sketchbook.format.internal.StateWord.HASHED_KEYS;
import static io.sketchbook.format.internal.StateWord.LONG_KEYS;

import io.sketchbook.format.KeyHash;
import io.sketchbook.format.internal.keys.KeyBytes;
import io.sketchbook.internal.kernel.Kernel;
import io.sketchbook.internal.kernel.KeySetKernel;
import io.sketchbook.internal.store.Handle;
import java.nio.ByteBuffer;
import java.util.UUID;
import net.openhft.chronicle.bytes.BytesStore;
import org.agrona.DirectBuffer;

/**
 * A sketch of a set of keys: a {@link MembershipFilter}, a {@link HyperLogLog} or a {@link
 * SlidingHyperLogLog}.
 *
 * <p>A key is its bytes, so a string and an array of its UTF-8 are the same key. Adds normally take
 * no lock and allocate nothing. An add throws {@link NoSuchSketchException} if the sketch was
 * deleted, {@link IllegalStateException} if the handle is closed, and {@link
 * UnsupportedOperationException} if the store is read-only.
 */
public abstract class KeySetSketch extends Sketch {
  /** No lambda, which would take two of the JIT's 15 levels of inlining. */
  @SuppressWarnings("UnnecessaryAnonymousClass")
  private static final Handle.Update<KeySetSketch, Object> ADD =
      new Handle.Update<>() {
        @Override
        public long on(
            Kernel kernel,
            KeySetSketch sketch,
            long hash,
            long count,
            Object source,
            long offset,
            long length) {
          return sketch.ownKind(kernel).add(hash) ? 1 : 0;
        }
      };

  KeySetSketch(Handle handle) {
    super(handle);
  }

  /**
   * Adds a string key.
   *
   * @param key the text, taken as its UTF-8 bytes
   * @return for a filter, true if the key is new, and false for a repeat or a false positive; of
   *     racing callers at most one gets true, except in a counting filter. For a HyperLogLog,
   *     whether the sketch changed, which most new keys do not cause
   * @throws SketchFullException if a filter has no room for a new key, which is then not added
   */
  public final boolean add(String key) {
    return insert(KeyHash.of(key), BYTE_KEYS);
  }

  /**
   * Adds a numeric key.
   *
   * @param key the number, taken as 8 little-endian bytes, so 42 and "42" are different keys
   * @return for a filter, true if the key is new, and false for a repeat or a false positive; of
   *     racing callers at most one gets true, except in a counting filter. For a HyperLogLog,
   *     whether the sketch changed, which most new keys do not cause
   * @throws SketchFullException if a filter has no room for a new key, which is then not added
   */
  public final boolean add(long key) {
    return insert(KeyHash.of(key), LONG_KEYS);
  }

  /**
   * Adds a UUID key.
   *
   * @param key the UUID, taken as 16 big-endian bytes, so it differs from its string form
   * @return for a filter, true if the key is new, and false for a repeat or a false positive; of
   *     racing callers at most one gets true, except in a counting filter. For a HyperLogLog,
   *     whether the sketch changed, which most new keys do not cause
   * @throws SketchFullException if a filter has no room for a new key, which is then not added
   */
  public final boolean add(UUID key) {
    return insert(KeyHash.of(key), BYTE_KEYS);
  }

  /**
   * Adds a composite key.
   *
   * @param key the key's parts, which may be cleared and reused after the call
   * @return for a filter, true if the key is new, and false for a repeat or a false positive; of
   *     racing callers at most one gets true, except in a counting filter. For a HyperLogLog,
   *     whether the sketch changed, which most new keys do not cause
   * @throws SketchFullException if a filter has no room for a new key, which is then not added
   * @throws IllegalArgumentException if the key has no parts
   */
  public final boolean add(Key key) {
    return insert(Key.hashOf(key), key.form());
  }

  /**
   * Adds the key in a byte array.
   *
   * @param key the bytes of the key
   * @return for a filter, true if the key is new, and false for a repeat or a false positive; of
   *     racing callers at most one gets true, except in a counting filter. For a HyperLogLog,
   *     whether the sketch changed, which most new keys do not cause
   * @throws SketchFullException if a filter has no room for a new key, which is then not added
   */
  public final boolean add(byte[] key) {
    return insert(KeyHash.of(key), BYTE_KEYS);
  }

  /**
   * Adds the key in a slice of an array.
   *
   * @param key the array that holds the key
   * @param offset the index of the key's first byte
   * @param length the number of bytes in the key
   * @return for a filter, true if the key is new, and false for a repeat or a false positive; of
   *     racing callers at most one gets true, except in a counting filter. For a HyperLogLog,
   *     whether the sketch changed, which most new keys do not cause
   * @throws SketchFullException if a filter has no room for a new key, which is then not added
   * @throws IndexOutOfBoundsException if the slice is not within the array
   */
  public final boolean add(byte[] key, int offset, int length) {
    return insert(KeyHash.of(key, offset, length), BYTE_KEYS);
  }

  /**
   * Adds the key in a byte buffer.
   *
   * @param key the bytes from the position to the limit; the position does not move
   * @return for a filter, true if the key is new, and false for a repeat or a false positive; of
   *     racing callers at most one gets true, except in a counting filter. For a HyperLogLog,
   *     whether the sketch changed, which most new keys do not cause
   * @throws SketchFullException if a filter has no room for a new key, which is then not added
   * @throws IllegalArgumentException if the buffer is at its end, as when it was filled and not
   *     flipped
   */
  public final boolean add(ByteBuffer key) {
    return insert(KeyHash.of(key), BYTE_KEYS);
  }

  /**
   * Adds the key in an Agrona buffer.
   *
   * @param key the bytes from index 0 to the buffer's capacity
   * @return for a filter, true if the key is new, and false for a repeat or a false positive; of
   *     racing callers at most one gets true, except in a counting filter. For a HyperLogLog,
   *     whether the sketch changed, which most new keys do not cause
   * @throws SketchFullException if a filter has no room for a new key, which is then not added
   */
  public final boolean add(DirectBuffer key) {
    return insert(KeyHash.of(key), BYTE_KEYS);
  }

  /**
   * Adds the key in a slice of an Agrona buffer.
   *
   * @param key the buffer that holds the key
   * @param offset the index of the key's first byte
   * @param length the number of bytes in the key
   * @return for a filter, true if the key is new, and false for a repeat or a false positive; of
   *     racing callers at most one gets true, except in a counting filter. For a HyperLogLog,
   *     whether the sketch changed, which most new keys do not cause
   * @throws SketchFullException if a filter has no room for a new key, which is then not added
   * @throws IndexOutOfBoundsException if the slice is not within the buffer
   */
  public final boolean add(DirectBuffer key, int offset, int length) {
    return insert(KeyHash.of(key, offset, length), BYTE_KEYS);
  }

  /**
   * Adds the key in Chronicle bytes.
   *
   * @param key the bytes from the read position to the read limit; the position does not move
   * @return for a filter, true if the key is new, and false for a repeat or a false positive; of
   *     racing callers at most one gets true, except in a counting filter. For a HyperLogLog,
   *     whether the sketch changed, which most new keys do not cause
   * @throws SketchFullException if a filter has no room for a new key, which is then not added
   */
  public final boolean add(BytesStore<?, ?> key) {
    return insert(KeyHash.of(key), BYTE_KEYS);
  }

  /**
   * Adds the key in a slice of Chronicle bytes.
   *
   * @param key the bytes store that holds the key
   * @param offset the absolute offset of the key's first byte
   * @param length the number of bytes in the key
   * @return for a filter, true if the key is new, and false for a repeat or a false positive; of
   *     racing callers at most one gets true, except in a counting filter. For a HyperLogLog,
   *     whether the sketch changed, which most new keys do not cause
   * @throws SketchFullException if a filter has no room for a new key, which is then not added
   * @throws IndexOutOfBoundsException if the slice is not between the start and the read limit
   */
  public final boolean add(BytesStore<?, ?> key, long offset, long length) {
    return insert(KeyHash.of(key, offset, length), BYTE_KEYS);
  }

  /**
   * Adds a key that is already hashed.
   *
   * @param hash the result of {@link KeyHash#of(String) KeyHash.of} or {@link Key#hash}, never a
   *     raw id
   * @return for a filter, true if the key is new, and false for a repeat or a false positive; of
   *     racing callers at most one gets true, except in a counting filter. For a HyperLogLog,
   *     whether the sketch changed, which most new keys do not cause
   * @throws SketchFullException if a filter has no room for a new key, which is then not added
   */
  public final boolean addHash(long hash) {
    return insert(hash, HASHED_KEYS);
  }

  /**
   * Adds the keys of a batch in order, which on a large sketch is faster than adding each.
   *
   * @param batch the keys, which stay in the batch
   * @return for a filter, the number of keys that were new; for a HyperLogLog, the number that
   *     changed the sketch
   * @throws SketchFullException if a filter has no room for all the new keys; none is then added
   */
  public final int addAll(KeyBatch batch) {
    return addAll(batch, batch.keys.ignoredVerdicts);
  }

  /**
   * Adds the keys of a batch in order, and reports on each.
   *
   * @param batch the keys, which stay in the batch
   * @param results receives, at each key's index, whether the key was new to a filter, or changed a
   *     HyperLogLog. A false positive is not new, nor is a key's repeat within the batch
   * @return the number of keys whose result is true
   * @throws SketchFullException if a filter has no room for all the new keys; none is then added
   * @throws IllegalArgumentException if results is shorter than the batch
   */
  public final int addAll(KeyBatch batch, boolean[] results) {
    batch.keys.begin(results.length);
    return handle.updateAll(
        batch.keys.keyForms(),
        (kernel, keys, out) -> ((KeySetKernel) kernel).addAll(keys, out),
        batch.keys,
        results);
  }

  private boolean insert(long hash, int form) {
    return handle.update(form, ADD, this, hash, 1, KeyBytes.LONG, 0, 0) != 0;
  }

  /** Casts to the kind's own class, so that the JIT needs no profile to inline what follows. */
  abstract KeySetKernel ownKind(Kernel kernel);
}
