package io.sketchbook;

import static io.sketchbook.format.internal.StateWord.BYTE_KEYS;
import static io.sketchbook.format.internal.StateWord.LONG_KEYS;

import io.sketchbook.format.KeyHash;
import io.sketchbook.format.internal.Require;
import io.sketchbook.format.internal.keys.Utf8;
import java.nio.ByteBuffer;
import java.util.Objects;
import net.openhft.chronicle.bytes.BytesStore;
import org.agrona.DirectBuffer;
import org.agrona.collections.LongHashSet;
import org.jspecify.annotations.Nullable;

/**
 * Keys, hashed once, for any number of sketches. A batch is faster than single calls because its
 * cache misses overlap; a few hundred keys are enough for that. It is reusable, and for one thread.
 */
public final class KeyBatch {
  /** The most keys that a batch can hold. */
  public static final int MAX_CAPACITY = 1 << 24;

  final boolean[] verdicts;

  // Working space for the sketches, which are shared and so can keep none.
  final LongHashSet distinct = new LongHashSet();
  private final Chunk chunk = new Chunk();

  private final long[] hashes;
  private final @Nullable KeptKeys kept;
  private int size;

  /** From here on, {@code long} keys wait to be hashed together, in a loop that vectorizes. */
  private int hashed;

  private int keyForms;

  /** Makes an empty batch. A top-K takes only those of its own {@link TopK#newBatch}. */
  public KeyBatch(int capacity) {
    this(capacity, 0);
  }

  /** Keeps the bytes of the keys too, unless their maximum length is 0. */
  KeyBatch(int capacity, int maxKeyBytes) {
    Require.inRange("the capacity of a batch", capacity, 1, MAX_CAPACITY);
    hashes = new long[capacity];
    verdicts = new boolean[capacity];
    kept = maxKeyBytes == 0 ? null : new KeptKeys(capacity, maxKeyBytes);
  }

  /** Appends the UTF-8 of a string. */
  public void add(String key) {
    ByteBuffer utf8 = Utf8.encode(key);
    add(utf8.array(), utf8.arrayOffset(), utf8.limit());
  }

  /** Appends the 8 little-endian bytes of a number. */
  public void add(long key) {
    put(key, null, key, Long.BYTES);
  }

  /** Appends a whole array. */
  public void add(byte[] key) {
    add(key, 0, key.length);
  }

  /** Appends a slice of an array. */
  public void add(byte[] key, int offset, int length) {
    append(KeyHash.of(key, offset, length), BYTE_KEYS, key, offset, length);
  }

  /** Appends the bytes from the position to the limit. */
  public void add(ByteBuffer key) {
    append(KeyHash.of(key), BYTE_KEYS, key, key.position(), key.remaining());
  }

  /** Appends a whole buffer. */
  public void add(DirectBuffer key) {
    add(key, 0, key.capacity());
  }

  /** Appends a slice of a buffer. */
  public void add(DirectBuffer key, int offset, int length) {
    append(KeyHash.of(key, offset, length), BYTE_KEYS, key, offset, length);
  }

  /** Appends the bytes from the read position to the read limit. */
  public void add(BytesStore<?, ?> key) {
    add(key, key.readPosition(), key.readRemaining());
  }

  /** Appends a slice of a store. */
  public void add(BytesStore<?, ?> key, long offset, long length) {
    append(KeyHash.of(key, offset, length), BYTE_KEYS, key, offset, length);
  }

  /** Appends a key that {@link KeyHash} has hashed. */
  public void addHash(long hash) {
    addHash(hash, KeyForm.HASH);
  }

  /** Appends a hashed key whose form is known, so that {@link Sketch#keyForms} can tell it. */
  public void addHash(long hash, KeyForm form) {
    if (kept != null) {
      throw new UnsupportedOperationException("a top-k's batch needs keys, not their hashes");
    }
    append(hash, form.flag, null, 0, 0);
  }

  /** Returns the hash of the key at this index. */
  public long hash(int index) {
    hashLongKeys();
    return hashes[Objects.checkIndex(index, size)];
  }

  /** Returns the number of keys. */
  public int size() {
    return size;
  }

  /** Returns the number of keys that fit. */
  public int capacity() {
    return hashes.length;
  }

  /** Says whether there is no key. */
  public boolean isEmpty() {
    return size == 0;
  }

  /** Says whether one more key would be refused. */
  public boolean isFull() {
    return size == hashes.length;
  }

  /** Drops all keys. Using a batch does not. */
  public void clear() {
    size = 0;
    hashed = 0;
    keyForms = 0;
  }

  int keyForms() {
    hashLongKeys();
    return keyForms;
  }

  KeptKeys keptKeys() {
    if (kept == null) {
      throw new IllegalArgumentException(
          "a top-k needs the bytes of keys; use a batch from its newBatch");
    }
    return kept;
  }

  Chunk chunk(int from) {
    return chunk(from, Chunk.CAPACITY);
  }

  /** Returns the one chunk of this batch, filled with at most this many keys. */
  Chunk chunk(int from, int maxSize) {
    hashLongKeys();
    chunk.load(hashes, from, Math.min(maxSize, size - from));
    return chunk;
  }

  void requireResults(int length) {
    if (length < size) {
      throw new IllegalArgumentException(
          "the results have room for " + length + " keys, but the batch has " + size);
    }
  }

  private void append(long hash, int form, @Nullable Object key, long offset, long length) {
    hashLongKeys();
    put(hash, key, offset, length);
    hashed = size;
    keyForms |= form;
  }

  private void hashLongKeys() {
    if (hashed < size) {
      for (int i = hashed; i < size; i++) {
        hashes[i] = KeyHash.of(hashes[i]);
      }
      hashed = size;
      keyForms |= LONG_KEYS;
    }
  }

  private void put(long value, @Nullable Object key, long offset, long length) {
    if (isFull()) {
      throw new IllegalStateException("the batch is full at " + size + " keys; use and clear it");
    }
    if (kept != null) {
      kept.put(size, key, offset, length);
    }
    hashes[size++] = value;
  }
}
