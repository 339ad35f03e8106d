package io.sketchbook;

import io.sketchbook.format.KeyHash;
import io.sketchbook.internal.file.SketchFile;
import io.sketchbook.internal.hashring.RingKernel;
import io.sketchbook.internal.store.Handle;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.UnaryOperator;
import net.openhft.chronicle.bytes.BytesStore;
import org.agrona.DirectBuffer;

/**
 * Routes keys to nodes by consistent hashing, alike in every process. Get one from {@link
 * SketchStore#hashRing}. Routing does not depend on the order in which nodes were added, and a
 * change of nodes moves only the keys that it must.
 *
 * <p>Nodes may change while others look keys up: each lookup sees the old ring or the new. {@code
 * nodeFor} takes no lock and allocates nothing.
 */
public final class HashRing extends Sketch {
  HashRing(Handle handle) {
    super(handle);
  }

  /**
   * {@return the ring's parameters and present nodes} The spec tells each node's weight and share
   * of the keys, and how many keys a change would move.
   */
  @Override
  public HashRingSpec spec() {
    return (HashRingSpec) read(Kinds::specOf);
  }

  /**
   * Finds the node that owns a string key.
   *
   * @param key the text, taken as its UTF-8 bytes
   * @return the node's name, which is the same in every process
   */
  public String nodeFor(String key) {
    return nodeForHash(KeyHash.of(key));
  }

  /**
   * Finds the node that owns a numeric key.
   *
   * @param key the number, taken as 8 little-endian bytes, so 42 and "42" are different keys
   * @return the node's name, which is the same in every process
   */
  public String nodeFor(long key) {
    return nodeForHash(KeyHash.of(key));
  }

  /**
   * Finds the node that owns a UUID key.
   *
   * @param key the UUID, taken as 16 big-endian bytes, so it differs from its string form
   * @return the node's name, which is the same in every process
   */
  public String nodeFor(UUID key) {
    return nodeForHash(KeyHash.of(key));
  }

  /**
   * Finds the node that owns a composite key.
   *
   * @param key the key's parts, which may be cleared and reused after the call
   * @return the node's name, which is the same in every process
   * @throws IllegalArgumentException if the key has no parts
   */
  public String nodeFor(Key key) {
    return nodeForHash(Key.hashOf(key));
  }

  /**
   * Finds the node that owns the key in a byte array.
   *
   * @param key the bytes of the key
   * @return the node's name, which is the same in every process
   */
  public String nodeFor(byte[] key) {
    return nodeForHash(KeyHash.of(key));
  }

  /**
   * Finds the node that owns the key in a slice of an array.
   *
   * @param key the array that holds the key
   * @param offset the index of the key's first byte
   * @param length the number of bytes in the key
   * @return the node's name, which is the same in every process
   * @throws IndexOutOfBoundsException if the slice is not within the array
   */
  public String nodeFor(byte[] key, int offset, int length) {
    return nodeForHash(KeyHash.of(key, offset, length));
  }

  /**
   * Finds the node that owns the key in a byte buffer.
   *
   * @param key the bytes from the position to the limit; the position does not move
   * @return the node's name, which is the same in every process
   * @throws IllegalArgumentException if the buffer is at its end, as when it was filled and not
   *     flipped
   */
  public String nodeFor(ByteBuffer key) {
    return nodeForHash(KeyHash.of(key));
  }

  /**
   * Finds the node that owns the key in an Agrona buffer.
   *
   * @param key the bytes from index 0 to the buffer's capacity
   * @return the node's name, which is the same in every process
   */
  public String nodeFor(DirectBuffer key) {
    return nodeForHash(KeyHash.of(key));
  }

  /**
   * Finds the node that owns the key in a slice of an Agrona buffer.
   *
   * @param key the buffer that holds the key
   * @param offset the index of the key's first byte
   * @param length the number of bytes in the key
   * @return the node's name, which is the same in every process
   * @throws IndexOutOfBoundsException if the slice is not within the buffer
   */
  public String nodeFor(DirectBuffer key, int offset, int length) {
    return nodeForHash(KeyHash.of(key, offset, length));
  }

  /**
   * Finds the node that owns the key in Chronicle bytes.
   *
   * @param key the bytes from the read position to the read limit; the position does not move
   * @return the node's name, which is the same in every process
   */
  public String nodeFor(BytesStore<?, ?> key) {
    return nodeForHash(KeyHash.of(key));
  }

  /**
   * Finds the node that owns the key in a slice of Chronicle bytes.
   *
   * @param key the bytes store that holds the key
   * @param offset the absolute offset of the key's first byte
   * @param length the number of bytes in the key
   * @return the node's name, which is the same in every process
   * @throws IndexOutOfBoundsException if the slice is not between the start and the read limit
   */
  public String nodeFor(BytesStore<?, ?> key, long offset, long length) {
    return nodeForHash(KeyHash.of(key, offset, length));
  }

  /**
   * Finds the node that owns a key that is already hashed.
   *
   * @param hash the result of {@link KeyHash#of(String) KeyHash.of} or {@link Key#hash}, never a
   *     raw id
   * @return the node's name, which is the same in every process
   */
  public String nodeForHash(long hash) {
    return handle.lookUp((kernel, ring, key) -> ((RingKernel) kernel).nodeFor(key), this, hash);
  }

  /**
   * Finds the nodes for the replicas of a string key.
   *
   * @param key the text, taken as its UTF-8 bytes
   * @param replicas the number of nodes wanted
   * @return distinct nodes: the key's owner, then each node that would take over in turn
   * @throws IllegalArgumentException if replicas is not from 1 to the number of nodes
   */
  public List<String> nodesFor(String key, int replicas) {
    return nodesForHash(KeyHash.of(key), replicas);
  }

  /**
   * Finds the nodes for the replicas of a numeric key.
   *
   * @param key the number, taken as 8 little-endian bytes, so 42 and "42" are different keys
   * @param replicas the number of nodes wanted
   * @return distinct nodes: the key's owner, then each node that would take over in turn
   * @throws IllegalArgumentException if replicas is not from 1 to the number of nodes
   */
  public List<String> nodesFor(long key, int replicas) {
    return nodesForHash(KeyHash.of(key), replicas);
  }

  /**
   * Finds the nodes for the replicas of a UUID key.
   *
   * @param key the UUID, taken as 16 big-endian bytes, so it differs from its string form
   * @param replicas the number of nodes wanted
   * @return distinct nodes: the key's owner, then each node that would take over in turn
   * @throws IllegalArgumentException if replicas is not from 1 to the number of nodes
   */
  public List<String> nodesFor(UUID key, int replicas) {
    return nodesForHash(KeyHash.of(key), replicas);
  }

  /**
   * Finds the nodes for the replicas of a composite key.
   *
   * @param key the key's parts, which may be cleared and reused after the call
   * @param replicas the number of nodes wanted
   * @return distinct nodes: the key's owner, then each node that would take over in turn
   * @throws IllegalArgumentException if the key has no parts, or if replicas is not from 1 to the
   *     number of nodes
   */
  public List<String> nodesFor(Key key, int replicas) {
    return nodesForHash(Key.hashOf(key), replicas);
  }

  /**
   * Finds the nodes for the replicas of the key in a byte array.
   *
   * @param key the bytes of the key
   * @param replicas the number of nodes wanted
   * @return distinct nodes: the key's owner, then each node that would take over in turn
   * @throws IllegalArgumentException if replicas is not from 1 to the number of nodes
   */
  public List<String> nodesFor(byte[] key, int replicas) {
    return nodesForHash(KeyHash.of(key), replicas);
  }

  /**
   * Finds the nodes for the replicas of the key in a byte buffer.
   *
   * @param key the bytes from the position to the limit; the position does not move
   * @param replicas the number of nodes wanted
   * @return distinct nodes: the key's owner, then each node that would take over in turn
   * @throws IllegalArgumentException if the buffer is at its end, as when it was filled and not
   *     flipped, or if replicas is not from 1 to the number of nodes
   */
  public List<String> nodesFor(ByteBuffer key, int replicas) {
    return nodesForHash(KeyHash.of(key), replicas);
  }

  /**
   * Finds the nodes for the replicas of the key in an Agrona buffer.
   *
   * @param key the bytes from index 0 to the buffer's capacity
   * @param replicas the number of nodes wanted
   * @return distinct nodes: the key's owner, then each node that would take over in turn
   * @throws IllegalArgumentException if replicas is not from 1 to the number of nodes
   */
  public List<String> nodesFor(DirectBuffer key, int replicas) {
    return nodesForHash(KeyHash.of(key), replicas);
  }

  /**
   * Finds the nodes for the replicas of the key in Chronicle bytes.
   *
   * @param key the bytes from the read position to the read limit; the position does not move
   * @param replicas the number of nodes wanted
   * @return distinct nodes: the key's owner, then each node that would take over in turn
   * @throws IllegalArgumentException if replicas is not from 1 to the number of nodes
   */
  public List<String> nodesFor(BytesStore<?, ?> key, int replicas) {
    return nodesForHash(KeyHash.of(key), replicas);
  }

  /**
   * Finds the nodes for the replicas of a key that is already hashed.
   *
   * @param hash the result of {@link KeyHash#of(String) KeyHash.of} or {@link Key#hash}, never a
   *     raw id
   * @param replicas the number of nodes wanted
   * @return distinct nodes: the key's owner, then each node that would take over in turn
   * @throws IllegalArgumentException if replicas is not from 1 to the number of nodes
   */
  public List<String> nodesForHash(long hash, int replicas) {
    return handle.lookUp(
        (kernel, count, key) -> ((RingKernel) kernel).nodesFor(key, count), replicas, hash);
  }

  /** {@return the names of the ring's present nodes, in the order of their UTF-8 bytes} */
  public List<String> nodes() {
    return List.copyOf(spec().weights().keySet());
  }

  /**
   * Adds a node of weight 1, for every process. A node that the ring already has keeps its weight.
   *
   * @param node the node's name, of 1 to 512 bytes in UTF-8
   * @return true if the node is new
   * @throws IllegalArgumentException if the name is invalid, or the ring would be too large
   * @throws UnsupportedOperationException if the store is read-only
   * @throws java.io.UncheckedIOException if the ring's new file cannot be written
   */
  public boolean addNode(String node) {
    return change(ring -> ring.weights().containsKey(node) ? ring : ring.withNode(node, 1));
  }

  /**
   * Adds a node, or changes the weight of an existing one, for every process.
   *
   * @param node the node's name, of 1 to 512 bytes in UTF-8
   * @param weight a positive number, in proportion to which the node gets keys
   * @return true if the ring changed
   * @throws IllegalArgumentException if the name or the weight is invalid, or the ring would be too
   *     large
   * @throws UnsupportedOperationException if the store is read-only
   * @throws java.io.UncheckedIOException if the ring's new file cannot be written
   */
  public boolean addNode(String node, double weight) {
    return change(ring -> ring.withNode(node, weight));
  }

  /**
   * Removes a node, for every process. Its keys move to the remaining nodes.
   *
   * @param node the node's name
   * @return true if the ring had the node
   * @throws IllegalArgumentException if it is the ring's only node
   * @throws UnsupportedOperationException if the store is read-only
   * @throws java.io.UncheckedIOException if the ring's new file cannot be written
   */
  public boolean removeNode(String node) {
    return change(ring -> ring.withoutNode(node));
  }

  /**
   * Makes any change of nodes atomically, for every process.
   *
   * @param function turns the present spec into the one wanted. It is called again if another
   *     thread or process changes the ring first, so it should have no side effects
   * @return true if the ring changed
   * @throws UnsupportedOperationException if the store is read-only
   * @throws java.io.UncheckedIOException if the ring's new file cannot be written
   */
  public boolean change(UnaryOperator<HashRingSpec> function) {
    while (true) {
      Map.Entry<SketchFile, SketchSpec<?>> present =
          read(kernel -> Map.entry(SketchFile.of(kernel), Kinds.specOf(kernel)));
      SketchFile file = present.getKey();
      file.directory.requireWritable();
      HashRingSpec next = function.apply((HashRingSpec) present.getValue());
      if (next.layout().equals(file.layout)) {
        return false;
      } else if (handle.replace(file, next::format)) {
        return true;
      }
    }
  }
}
