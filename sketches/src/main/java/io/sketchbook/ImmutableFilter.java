package io.sketchbook;

import static io.sketchbook.format.internal.StateWord.BYTE_KEYS;
import static io.sketchbook.format.internal.StateWord.HASHED_KEYS;
import static io.sketchbook.format.internal.StateWord.LONG_KEYS;
import static java.nio.channels.FileChannel.MapMode.READ_ONLY;

import io.sketchbook.format.KeyHash;
import io.sketchbook.format.SketchFormatException;
import io.sketchbook.format.internal.FuseLayout;
import io.sketchbook.format.internal.Require;
import io.sketchbook.internal.fuse.DistinctHashes;
import io.sketchbook.internal.fuse.FuseTable;
import io.sketchbook.internal.fuse.Peeling;
import io.sketchbook.offheap.FileErrors;
import io.sketchbook.offheap.Interrupts;
import io.sketchbook.offheap.IoSupplier;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Set;
import java.util.UUID;
import net.openhft.chronicle.bytes.BytesStore;
import org.agrona.DirectBuffer;

/**
 * A filter that is built once and then only read, in bytes that can be kept anywhere: in the footer
 * of a table file, a jar or a message. It needs no store, and is a fifth smaller than a Bloom
 * filter.
 *
 * <pre>{@code
 * ImmutableFilter.Builder builder = ImmutableFilter.builder(0.01);
 * keys.forEach(builder::add);
 * ByteBuffer bytes = builder.build();
 * ImmutableFilter filter = ImmutableFilter.wrap(bytes);
 * }</pre>
 *
 * <p>Any number of threads may share a filter, and a query allocates nothing.
 */
public final class ImmutableFilter implements ReadableFilter {
  /** The most distinct keys that a filter can have. */
  public static final int MAX_KEYS = FuseLayout.MAX_KEYS;

  private final ByteBuffer bytes;
  private final FuseTable table;

  private ImmutableFilter(ByteBuffer bytes, Object source) {
    this.bytes = bytes.slice();
    table = new FuseTable(FuseLayout.decode(bytes, source), this.bytes);
  }

  /**
   * Begins a filter.
   *
   * @param fpp the highest rate of false positives, from 1e-9 to 0.1. The filter has the next lower
   *     power of one half, and from a million keys on takes 1.13 bits a key for each halving
   * @return an empty builder
   * @throws IllegalArgumentException if the rate is out of range
   */
  public static Builder builder(double fpp) {
    if (!(fpp >= 1e-9 && fpp <= 0.1)) {
      throw new IllegalArgumentException("fpp is " + fpp + ", but must be from 1e-9 to 0.1");
    }
    return new Builder(-Math.getExponent(fpp));
  }

  /**
   * Checks a filter's bytes, all of them, and then reads them in place.
   *
   * @param bytes any buffer that has what {@link Builder#build} returned, from its position to its
   *     limit. Those may change afterwards, but the bytes must not
   * @return the filter
   * @throws SketchFormatException if the bytes are damaged, cut, followed by others, or from a
   *     later release
   */
  public static ImmutableFilter wrap(ByteBuffer bytes) {
    return new ImmutableFilter(bytes, "the filter in the buffer");
  }

  /**
   * Does what {@link #map(Path, long, long)} does, for a file that is one filter.
   *
   * @param file the file, which may be deleted or renamed over while in use, but not overwritten
   * @return the filter
   * @throws SketchFormatException if the file is no filter, is damaged, or is from a later release
   * @throws UncheckedIOException if the file cannot be read
   */
  public static ImmutableFilter map(Path file) {
    return map(file, 0, FileErrors.call("read", file, () -> Files.size(file)));
  }

  /**
   * Maps a region of a file, and wraps it. No descriptor stays open. As with any {@link
   * java.nio.MappedByteBuffer}, the mapping ends when the filter has been collected.
   *
   * @param file the file, which may be deleted or renamed over while in use, but not overwritten
   * @param offset where the filter's bytes begin, at any alignment
   * @param length how many they are
   * @return the filter
   * @throws SketchFormatException if the region is no filter, is damaged, is from a later release,
   *     or goes past the end of the file
   * @throws IllegalArgumentException if the offset or the length is negative
   * @throws UncheckedIOException if the file cannot be read
   */
  public static ImmutableFilter map(Path file, long offset, long length) {
    Require.inRange("the offset", offset, 0, Long.MAX_VALUE);
    Require.inRange("the length", length, 0, Long.MAX_VALUE);
    String source = offset == 0 ? file.toString() : "the filter at " + offset + " in " + file;
    IoSupplier<ByteBuffer> region = () -> mapRegion(file, offset, length, source);
    return new ImmutableFilter(
        FileErrors.call("read", file, () -> Interrupts.despite(region)), source);
  }

  @Override
  public boolean mightContainHash(long hash) {
    return table.contains(hash);
  }

  @Override
  public int mightContainAll(KeyBatch batch, boolean[] results) {
    batch.keys.begin(results.length);
    return table.containsAll(batch.keys, results);
  }

  /** {@return the number of distinct keys that the filter was built from} */
  public long count() {
    return table.layout.keys();
  }

  /**
   * {@return the forms in which the keys were added} They reveal a filter that was built from
   * numbers while its reader asks for strings.
   */
  public Set<KeyForm> keyForms() {
    return KeyForm.withFlags(flag -> (FuseLayout.keyForms(bytes) & flag) != 0);
  }

  /** {@return the chance that a key which was not added is reported as present} */
  public double expectedFpp() {
    return count() == 0 ? 0 : Math.scalb(1.0, -table.layout.cellBits());
  }

  /** {@return the length of the filter's bytes} */
  public long sizeInBytes() {
    return table.layout.byteSize();
  }

  /** {@return a new read-only view of the filter's bytes, which {@link #wrap} takes} */
  public ByteBuffer bytes() {
    return bytes.asReadOnlyBuffer();
  }

  /** {@return the filter's keys, rate and size, for a log} */
  @Override
  public String toString() {
    return "immutable-filter(keys="
        + count()
        + ", fpp="
        + expectedFpp()
        + ", bytes="
        + sizeInBytes()
        + ")";
  }

  private static ByteBuffer mapRegion(Path file, long offset, long length, String source)
      throws IOException {
    if (!Files.readAttributes(file, BasicFileAttributes.class).isRegularFile()) {
      throw new IOException("it is a directory, a pipe or a device, and not a file");
    }
    try (FileChannel channel = FileChannel.open(file)) {
      if (length > channel.size() - offset) {
        throw new SketchFormatException(
            source
                + " is cut short: it should have "
                + length
                + " bytes, but the file has only "
                + channel.size());
      }
      // No filter is longer, so the check of what is mapped names the cause.
      return channel.map(READ_ONLY, offset, Math.min(length, Integer.MAX_VALUE));
    }
  }

  /**
   * Collects keys, in any order and with any repeats. It takes at most 32 bytes of heap for each
   * distinct key, also while it builds, and is not thread-safe. After a key beyond {@link
   * #MAX_KEYS}, a later add or the build throws {@link SketchFullException}.
   */
  public static final class Builder {
    private final int cellBits;
    private final DistinctHashes hashes = new DistinctHashes();
    private int keyForms;

    private Builder(int cellBits) {
      this.cellBits = cellBits;
    }

    /**
     * Adds a key.
     *
     * @param key the text, taken as its UTF-8 bytes
     * @return this builder
     */
    public Builder add(String key) {
      return insert(KeyHash.of(key), BYTE_KEYS);
    }

    /**
     * Adds a key.
     *
     * @param key the number, taken as 8 little-endian bytes, so 42 and "42" are different keys
     * @return this builder
     */
    public Builder add(long key) {
      return insert(KeyHash.of(key), LONG_KEYS);
    }

    /**
     * Adds a key.
     *
     * @param key the UUID, taken as 16 big-endian bytes
     * @return this builder
     */
    public Builder add(UUID key) {
      return insert(KeyHash.of(key), BYTE_KEYS);
    }

    /**
     * Adds a key.
     *
     * @param key the key's parts, which may be cleared and reused after the call
     * @return this builder
     */
    public Builder add(Key key) {
      return insert(Key.hashOf(key), key.form());
    }

    /**
     * Adds a key.
     *
     * @param key the bytes of the key
     * @return this builder
     */
    public Builder add(byte[] key) {
      return insert(KeyHash.of(key), BYTE_KEYS);
    }

    /**
     * Adds a key.
     *
     * @param key the array that holds the key
     * @param offset the index of the key's first byte
     * @param length the number of bytes in the key
     * @return this builder
     */
    public Builder add(byte[] key, int offset, int length) {
      return insert(KeyHash.of(key, offset, length), BYTE_KEYS);
    }

    /**
     * Adds a key.
     *
     * @param key the bytes from the position to the limit; the position does not move
     * @return this builder
     */
    public Builder add(ByteBuffer key) {
      return insert(KeyHash.of(key), BYTE_KEYS);
    }

    /**
     * Adds a key.
     *
     * @param key the bytes from index 0 to the buffer's capacity
     * @return this builder
     */
    public Builder add(DirectBuffer key) {
      return insert(KeyHash.of(key), BYTE_KEYS);
    }

    /**
     * Adds a key.
     *
     * @param key the buffer that holds the key
     * @param offset the index of the key's first byte
     * @param length the number of bytes in the key
     * @return this builder
     */
    public Builder add(DirectBuffer key, int offset, int length) {
      return insert(KeyHash.of(key, offset, length), BYTE_KEYS);
    }

    /**
     * Adds a key.
     *
     * @param key the bytes from the read position to the read limit
     * @return this builder
     */
    public Builder add(BytesStore<?, ?> key) {
      return insert(KeyHash.of(key), BYTE_KEYS);
    }

    /**
     * Adds a key.
     *
     * @param key the bytes store that holds the key
     * @param offset the index of the key's first byte
     * @param length the number of bytes in the key
     * @return this builder
     */
    public Builder add(BytesStore<?, ?> key, long offset, long length) {
      return insert(KeyHash.of(key, offset, length), BYTE_KEYS);
    }

    /**
     * Adds a key that is already hashed.
     *
     * @param hash the result of {@link KeyHash#of(String) KeyHash.of} or {@link Key#hash}
     * @return this builder
     */
    public Builder addHash(long hash) {
      return insert(hash, HASHED_KEYS);
    }

    /**
     * Adds the keys of a batch.
     *
     * @param batch the keys, which stay in the batch
     * @return this builder
     */
    public Builder addAll(KeyBatch batch) {
      keyForms |= batch.keys.keyForms();
      for (int i = 0; i < batch.size(); i++) {
        hashes.add(batch.hash(i));
      }
      return this;
    }

    /**
     * Builds the filter. The same keys, in the same {@linkplain KeyForm forms}, and the same rate
     * always give the same bytes. The builder keeps its keys, and may be given more.
     *
     * @return a new buffer, whose whole array is the filter
     */
    public ByteBuffer build() {
      return Peeling.build(hashes.blocks(), cellBits, keyForms).order(ByteOrder.BIG_ENDIAN);
    }

    private Builder insert(long hash, int form) {
      keyForms |= form;
      hashes.add(hash);
      return this;
    }
  }
}
