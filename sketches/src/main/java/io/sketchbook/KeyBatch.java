package io.sketchbook;

import static io.sketchbook.format.internal.StateWord.BYTE_KEYS;
import static java.util.Objects.requireNonNull;

import io.sketchbook.format.KeyHash;
import io.sketchbook.format.internal.Require;
import io.sketchbook.format.internal.keys.KeyBytes;
import io.sketchbook.format.internal.keys.Utf8;
import io.sketchbook.internal.batch.Batch;
import java.nio.ByteBuffer;
import java.util.UUID;
import net.openhft.chronicle.bytes.BytesStore;
import org.agrona.DirectBuffer;

/**
 * Keys, hashed once, for any number of sketches. A batch is faster than single calls because its
 * cache misses overlap; a few hundred keys are enough for that. It is reusable, and for one thread.
 */
public final class KeyBatch {
  /** The most keys that a batch can hold. */
  public static final int MAX_CAPACITY = 1 << 24;

  final Batch keys;

  /** Makes an empty batch. A top-K takes only those of its own {@link TopK#newBatch}. */
  public KeyBatch(int capacity) {
    this(capacity, 0);
  }

  /** Keeps the bytes of the keys too, unless their maximum length is 0. */
  KeyBatch(int capacity, int maxKeyBytes) {
    Require.inRange("the capacity of a batch", capacity, 1, MAX_CAPACITY);
    keys = new Batch(capacity, maxKeyBytes);
  }

  /** Appends the UTF-8 of a string. */
  public void add(String key) {
    ByteBuffer utf8 = Utf8.encode(key);
    add(utf8.array(), utf8.arrayOffset(), utf8.limit());
  }

  /** Appends the 8 little-endian bytes of a number. */
  public void add(long key) {
    keys.addLong(key);
  }

  /** Appends the 16 bytes of a UUID, most significant first. */
  public void add(UUID key) {
    keys.add(KeyHash.of(key), BYTE_KEYS, key, 0, KeyBytes.UUID_BYTES);
  }

  /** Appends a key of one or more parts. */
  public void add(Key key) {
    keys.add(Key.hashOf(key), key.form(), key.bytes(), 0, key.length());
  }

  /** Appends a whole array. */
  public void add(byte[] key) {
    add(key, 0, requireNonNull(key, "key").length);
  }

  /** Appends a slice of an array. */
  public void add(byte[] key, int offset, int length) {
    keys.add(KeyHash.of(key, offset, length), BYTE_KEYS, key, offset, length);
  }

  /** Appends the bytes from the position to the limit. */
  public void add(ByteBuffer key) {
    keys.add(KeyHash.of(key), BYTE_KEYS, key, key.position(), key.remaining());
  }

  /** Appends a whole buffer. */
  public void add(DirectBuffer key) {
    add(key, 0, requireNonNull(key, "key").capacity());
  }

  /** Appends a slice of a buffer. */
  public void add(DirectBuffer key, int offset, int length) {
    keys.add(KeyHash.of(key, offset, length), BYTE_KEYS, key, offset, length);
  }

  /** Appends the bytes from the read position to the read limit. */
  public void add(BytesStore<?, ?> key) {
    add(key, requireNonNull(key, "key").readPosition(), key.readRemaining());
  }

  /** Appends a slice of a store. */
  public void add(BytesStore<?, ?> key, long offset, long length) {
    keys.add(KeyHash.of(key, offset, length), BYTE_KEYS, key, offset, length);
  }

  /** Appends a key that {@link KeyHash} has hashed. */
  public void addHash(long hash) {
    addHash(hash, KeyForm.HASH);
  }

  /** Appends a hashed key whose form is known, so that {@link Sketch#keyForms} can tell it. */
  public void addHash(long hash, KeyForm form) {
    keys.addHash(hash, form.flag);
  }

  /** Returns the hash of the key at this index. */
  public long hash(int index) {
    return keys.hash(index);
  }

  /** Returns the number of keys. */
  public int size() {
    return keys.size();
  }

  /** Returns the number of keys that fit. */
  public int capacity() {
    return keys.capacity();
  }

  /** Says whether there is no key. */
  public boolean isEmpty() {
    return size() == 0;
  }

  /** Says whether one more key would be refused. */
  public boolean isFull() {
    return size() == capacity();
  }

  /** Drops all keys. Using a batch does not. */
  public void clear() {
    keys.clear();
  }
}
