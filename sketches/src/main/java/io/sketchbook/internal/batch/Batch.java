package io.sketchbook.internal.batch;

import static io.sketchbook.format.internal.StateWord.LONG_KEYS;

import io.sketchbook.format.KeyHash;
import io.sketchbook.format.internal.keys.KeyBytes;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.Objects;
import org.agrona.collections.LongHashSet;
import org.jspecify.annotations.Nullable;

/**
 * The hashes of some keys, and the working space that kernels need for them. A kernel is shared by
 * threads, and so can keep no such space itself.
 */
public final class Batch {
  /** Work on one chunk. It takes all that it needs as arguments, so that it allocates nothing. */
  public interface ChunkWork<K, R> {
    /** Returns a count, such as that of the true verdicts. */
    int on(K kernel, Chunk chunk, R results);
  }

  /** Not final, since the JIT would then inline through it. */
  @SuppressWarnings("FieldMayBeFinal")
  private static MethodHandle workOnChunk = findWorkOnChunk();

  /** For a caller who wants no verdicts. */
  public final boolean[] ignoredVerdicts;

  // For a kernel whose update can be sent on half-way: how many keys have their verdicts, and the
  // file id of the sketch that gave them.
  public int done;
  public long doneIn;

  /** For a query of a sliding sketch, how far it looks back. */
  public long spanMillis;

  public final LongHashSet distinct = new LongHashSet();
  private final Chunk chunk = new Chunk(this);
  private final long[] hashes;
  private final @Nullable KeptKeys kept;
  private int size;

  /** From here on, {@code long} keys wait to be hashed together, in a loop that vectorizes. */
  private int hashed;

  private int keyForms;

  /** Keeps the bytes of the keys too, unless their maximum length is 0. */
  public Batch(int capacity, int maxKeyBytes) {
    hashes = new long[capacity];
    ignoredVerdicts = new boolean[capacity];

    kept = maxKeyBytes == 0 ? null : new KeptKeys(capacity, maxKeyBytes);
  }

  public void addLong(long key) {
    put(key, KeyBytes.LONG, key, Long.BYTES);
  }

  /** Appends a hashed key, whose bytes are given as {@link KeyBytes#byteOf} takes them. */
  public void add(long hash, int form, Object source, long offset, long length) {
    hashLongKeys();
    put(hash, source, offset, length);
    hashed = size;
    keyForms |= form;
  }

  public void addHash(long hash, int form) {
    if (kept != null) {
      throw new UnsupportedOperationException(
          "this batch keeps the bytes of keys, for a top-k or as names of groups, so it takes no hashes");
    }
    add(hash, form, KeyBytes.LONG, 0, 0);
  }

  public long hash(int index) {
    hashLongKeys();
    return hashes[Objects.checkIndex(index, size)];
  }

  public int size() {
    return size;
  }

  public int capacity() {
    return hashes.length;
  }

  public void clear() {
    size = 0;
    hashed = 0;
    keyForms = 0;
  }

  /** Returns the forms of the keys, as the flags of a state word. */
  public int keyForms() {
    hashLongKeys();
    return keyForms;
  }

  public KeptKeys keptKeys() {
    if (kept == null) {
      throw new IllegalArgumentException(
          "this sketch needs the bytes of these keys; use a batch from its newBatch");
    }
    return kept;
  }

  /** Readies the batch for a new call, whose results must have room for all keys. */
  public void begin(int length) {
    done = 0;
    if (length < size) {
      throw new IllegalArgumentException(
          "the results have room for " + length + " keys, but the batch has " + size);
    }
  }

  /** Does some work on all keys in order, a full chunk at a time, and sums what it returns. */
  public <K, R> int inChunks(ChunkWork<K, R> work, K kernel, R results) {
    return inChunks(Chunk.CAPACITY, work, kernel, results);
  }

  /** Works on chunks of at most this many keys. */
  public <K, R> int inChunks(int maxSize, ChunkWork<K, R> work, K kernel, R results) {
    hashLongKeys();
    int sum = 0;
    for (int from = 0; from < size; from += maxSize) {
      chunk.load(hashes, from, Math.min(maxSize, size - from));
      sum += callApart(work, kernel, chunk, results);
    }
    return sum;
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

  private void put(long value, Object source, long offset, long length) {
    if (size == hashes.length) {
      throw new IllegalStateException("the batch is full at " + size + " keys; use and clear it");
    }
    if (kept != null) {
      kept.put(size, source, offset, length);
    }
    hashes[size++] = value;
  }

  /**
   * Calls some work such that the JIT compiles it apart from its callers. It inlines only 15 calls
   * deep, and a loop whose reads lie below that takes five times as long.
   */
  private static <K, R> int callApart(ChunkWork<K, R> work, K kernel, Chunk chunk, R results) {
    try {
      return (int) workOnChunk.invokeExact(work, kernel, chunk, results);
    } catch (RuntimeException | Error e) {
      throw e;
    } catch (Throwable checked) {
      throw new AssertionError(checked);
    }
  }

  private static MethodHandle findWorkOnChunk() {
    try {
      return MethodHandles.lookup()
          .findVirtual(
              ChunkWork.class,
              "on",
              MethodType.methodType(int.class, Object.class, Chunk.class, Object.class));
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("ChunkWork.on is missing", e);
    }
  }
}
