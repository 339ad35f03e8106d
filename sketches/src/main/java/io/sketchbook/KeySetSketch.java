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
 * A sketch of a set of keys, whose {@code add} says whether the key was news to it. Each family
 * says what exactly that means.
 *
 * <p>A key is its bytes, in whichever form they come. Adds take no lock and allocate nothing.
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

  /** Adds the UTF-8 of a string. */
  public final boolean add(String key) {
    return insert(KeyHash.of(key), BYTE_KEYS);
  }

  /** Adds the 8 little-endian bytes of a number. */
  public final boolean add(long key) {
    return insert(KeyHash.of(key), LONG_KEYS);
  }

  /** Adds the 16 bytes of a UUID, most significant first. */
  public final boolean add(UUID key) {
    return insert(KeyHash.of(key), BYTE_KEYS);
  }

  /** Adds a key of one or more parts. */
  public final boolean add(Key key) {
    return insert(Key.hashOf(key), key.form());
  }

  /** Adds a whole array. */
  public final boolean add(byte[] key) {
    return insert(KeyHash.of(key), BYTE_KEYS);
  }

  /** Adds a slice of an array. */
  public final boolean add(byte[] key, int offset, int length) {
    return insert(KeyHash.of(key, offset, length), BYTE_KEYS);
  }

  /** Adds the bytes from the position to the limit. */
  public final boolean add(ByteBuffer key) {
    return insert(KeyHash.of(key), BYTE_KEYS);
  }

  /** Adds a whole buffer. */
  public final boolean add(DirectBuffer key) {
    return insert(KeyHash.of(key), BYTE_KEYS);
  }

  /** Adds a slice of a buffer. */
  public final boolean add(DirectBuffer key, int offset, int length) {
    return insert(KeyHash.of(key, offset, length), BYTE_KEYS);
  }

  /** Adds the bytes from the read position to the read limit. */
  public final boolean add(BytesStore<?, ?> key) {
    return insert(KeyHash.of(key), BYTE_KEYS);
  }

  /** Adds a slice of a store. */
  public final boolean add(BytesStore<?, ?> key, long offset, long length) {
    return insert(KeyHash.of(key, offset, length), BYTE_KEYS);
  }

  /** Adds a key that {@link KeyHash} has hashed. */
  public final boolean addHash(long hash) {
    return insert(hash, HASHED_KEYS);
  }

  /** Adds the keys of a batch in order, and returns for how many {@code add} would say true. */
  public final int addAll(KeyBatch batch) {
    return addAll(batch, batch.keys.ignoredVerdicts);
  }

  /** Does the same, and puts what {@code add} would say for each key at its index in results. */
  public final int addAll(KeyBatch batch, boolean[] results) {
    batch.keys.requireResults(results.length);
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
