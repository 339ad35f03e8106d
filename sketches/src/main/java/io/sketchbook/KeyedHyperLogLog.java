package io.sketchbook;

import static io.sketchbook.format.internal.StateWord.BYTE_KEYS;
import static io.sketchbook.format.internal.StateWord.LONG_KEYS;
import static java.util.Objects.requireNonNull;

import io.sketchbook.format.KeyHash;
import io.sketchbook.format.internal.StateWord;
import io.sketchbook.format.internal.keys.KeyBytes;
import io.sketchbook.format.internal.keys.Utf8;
import io.sketchbook.internal.batch.KeptKeys;
import io.sketchbook.internal.distinct.KeyedKernel;
import io.sketchbook.internal.store.Handle;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Estimates the number of distinct keys in each of any number of groups, such as the visitors of
 * every page, in one file that grows. Get one from {@link SketchStore#keyedHyperLogLog(String)}.
 *
 * <pre>{@code
 * visitors.add(page, user);
 * long users = visitors.estimate(page);
 * }</pre>
 *
 * <p>A group of a few keys takes a few dozen bytes. Adds from any number of processes, in any
 * order, give the same estimates. They take no lock and allocate nothing, unless the file must
 * grow; if the disk is then full, they throw {@link java.io.UncheckedIOException}.
 */
public final class KeyedHyperLogLog extends Sketch implements DistinctCounts {
  /** It passes the hash of the group as the hash, and that of the key as the count. */
  private static final Handle.Update<KeyedHyperLogLog, Object> ADD =
      (kernel, sketch, groupHash, keyHash, name, start, length) -> {
        ((KeyedKernel) kernel).add(groupHash, name, start, (int) length, keyHash);
        return 0;
      };

  private final GroupQueries queries = new GroupQueries(List.of(this));

  KeyedHyperLogLog(Handle handle) {
    super(handle);
  }

  @Override
  public KeyedHyperLogLogSpec spec() {
    return (KeyedHyperLogLogSpec) read(Kinds::specOf);
  }

  /**
   * Adds a key to a group, and creates the group if it is new.
   *
   * @param group the name, taken as its UTF-8 bytes
   * @param key the key, taken as its UTF-8 bytes
   * @throws IllegalArgumentException if the name is longer than 4,096 bytes
   */
  public void add(String group, String key) {
    insert(group, KeyHash.of(key), BYTE_KEYS);
  }

  /**
   * Adds a key to a group, and creates the group if it is new.
   *
   * @param group the name, taken as its UTF-8 bytes
   * @param key the key, taken as 8 little-endian bytes
   * @throws IllegalArgumentException if the name is longer than 4,096 bytes
   */
  public void add(String group, long key) {
    insert(group, KeyHash.of(key), LONG_KEYS);
  }

  /**
   * Adds a key to a group, and creates the group if it is new.
   *
   * @param group the name, taken as 8 little-endian bytes
   * @param key the key, taken as its UTF-8 bytes
   */
  public void add(long group, String key) {
    insert(group, KeyHash.of(key), BYTE_KEYS);
  }

  /**
   * Adds a key to a group, and creates the group if it is new.
   *
   * @param group the name, taken as 8 little-endian bytes
   * @param key the key, taken as 8 little-endian bytes
   */
  public void add(long group, long key) {
    insert(group, KeyHash.of(key), LONG_KEYS);
  }

  /**
   * Adds a key to a group, and creates the group if it is new.
   *
   * @param group the name's parts
   * @param key the key's parts
   * @throws IllegalArgumentException if the name is longer than 4,096 bytes, or either has no parts
   */
  public void add(Key group, Key key) {
    requireNonNull(group, "group");
    insert(group.bytes(), 0, group.length(), group.form(), Key.hashOf(key), key.form());
  }

  /**
   * Adds each key of a batch to the group at the same index in another, which is faster than adding
   * each pair. Both batches take every form of key, and stay as they are.
   *
   * @param groups the names of the groups, in a batch from {@link #newBatch}
   * @param keys the keys, in any batch
   * @throws IllegalArgumentException if the batches differ in size, or the first does not keep the
   *     bytes of its names or has one of more than 4,096; nothing is then added
   */
  public void addAll(KeyBatch groups, KeyBatch keys) {
    if (groups.size() != keys.size()) {
      throw new IllegalArgumentException(
          "there are "
              + groups.size()
              + " groups for "
              + keys.size()
              + " keys; each key needs one");
    }
    handle.updateAll(
        keys.keys.keyForms() | StateWord.groupForms(groups.keys.keyForms()),
        (kernel, names, members) -> ((KeyedKernel) kernel).addAll(names, members),
        groups.keys,
        keys.keys);
  }

  /**
   * Adds all groups and keys of another sketch, while both are in use. It is safe to repeat.
   *
   * @param other a sketch with the same seed, and at least this one's precision
   * @throws IllegalArgumentException if it is not such a sketch; nothing is then changed
   */
  public void merge(KeyedHyperLogLog other) {
    mergeFrom(other);
  }

  /** {@return the forms in which any process has named groups} {@link #keyForms} has the keys'. */
  public Set<KeyForm> groupForms() {
    return forms(StateWord::groupForms);
  }

  @Override
  public Bounds bounds(Key group) {
    return queries.bounds(group);
  }

  @Override
  public Bounds unionBounds(Collection<String> groups) {
    return queries.unionBounds(groups);
  }

  @Override
  public Bounds unionBounds(KeyBatch groups) {
    return queries.unionBounds(groups);
  }

  @Override
  public Bounds totalBounds() {
    return queries.totalBounds();
  }

  @Override
  public List<KeyCount> top(int n) {
    return queries.top(n);
  }

  @Override
  public void forEach(Consumer<? super KeyCount> action) {
    queries.forEach(action);
  }

  /** The key is hashed first, since the name's UTF-8 takes over the thread's one buffer. */
  private void insert(String group, long keyHash, int keyForm) {
    ByteBuffer name = Utf8.encode(requireNonNull(group, "group"));
    insert(name.array(), name.arrayOffset(), name.limit(), BYTE_KEYS, keyHash, keyForm);
  }

  private void insert(byte[] name, int start, int length, int form, long keyHash, int keyForm) {
    KeptKeys.requireLength(length, KeyedHyperLogLogSpec.MAX_GROUP_LENGTH);
    int forms = keyForm | StateWord.groupForms(form);
    handle.update(forms, ADD, this, KeyHash.of(name, start, length), keyHash, name, start, length);
  }

  private void insert(long group, long keyHash, int keyForm) {
    int forms = keyForm | StateWord.groupForms(LONG_KEYS);
    handle.update(forms, ADD, this, KeyHash.of(group), keyHash, KeyBytes.LONG, group, Long.BYTES);
  }
}
