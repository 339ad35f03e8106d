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
 * Routes keys to nodes by consistent hashing, alike in every process. Routing depends only on the
 * set of nodes and their weights, and a change moves only the keys that it must.
 *
 * <p>Nodes may change while others look keys up: each lookup sees the old ring or the new. {@code
 * nodeFor} takes no lock and allocates nothing.
 */
public final class HashRing extends Sketch {
  HashRing(Handle handle) {
    super(handle);
  }

  /** Returns the parameters with the present nodes, which tell weights, shares and moves. */
  @Override
  public HashRingSpec spec() {
    return (HashRingSpec) read(Kinds::specOf);
  }

  /** Routes the UTF-8 of a string. */
  public String nodeFor(String key) {
    return nodeForHash(KeyHash.of(key));
  }

  /** Routes the 8 little-endian bytes of a number. */
  public String nodeFor(long key) {
    return nodeForHash(KeyHash.of(key));
  }

  /** Routes the 16 bytes of a UUID, most significant first. */
  public String nodeFor(UUID key) {
    return nodeForHash(KeyHash.of(key));
  }

  /** Routes a key of one or more parts. */
  public String nodeFor(Key key) {
    return nodeForHash(Key.hashOf(key));
  }

  /** Routes a whole array. */
  public String nodeFor(byte[] key) {
    return nodeForHash(KeyHash.of(key));
  }

  /** Routes a slice of an array. */
  public String nodeFor(byte[] key, int offset, int length) {
    return nodeForHash(KeyHash.of(key, offset, length));
  }

  /** Routes the bytes from the position to the limit. */
  public String nodeFor(ByteBuffer key) {
    return nodeForHash(KeyHash.of(key));
  }

  /** Routes a whole buffer. */
  public String nodeFor(DirectBuffer key) {
    return nodeForHash(KeyHash.of(key));
  }

  /** Routes a slice of a buffer. */
  public String nodeFor(DirectBuffer key, int offset, int length) {
    return nodeForHash(KeyHash.of(key, offset, length));
  }

  /** Routes the bytes from the read position to the read limit. */
  public String nodeFor(BytesStore<?, ?> key) {
    return nodeForHash(KeyHash.of(key));
  }

  /** Routes a slice of a store. */
  public String nodeFor(BytesStore<?, ?> key, long offset, long length) {
    return nodeForHash(KeyHash.of(key, offset, length));
  }

  /** Routes a key that {@link KeyHash} has hashed. */
  public String nodeForHash(long hash) {
    return handle.lookUp((kernel, ring, key) -> ((RingKernel) kernel).nodeFor(key), this, hash);
  }

  /** Does what {@link #nodesForHash} does, for the UTF-8 of a string. */
  public List<String> nodesFor(String key, int replicas) {
    return nodesForHash(KeyHash.of(key), replicas);
  }

  /** Does what {@link #nodesForHash} does, for the 8 little-endian bytes of a number. */
  public List<String> nodesFor(long key, int replicas) {
    return nodesForHash(KeyHash.of(key), replicas);
  }

  /** Does what {@link #nodesForHash} does, for the 16 bytes of a UUID, most significant first. */
  public List<String> nodesFor(UUID key, int replicas) {
    return nodesForHash(KeyHash.of(key), replicas);
  }

  /** Does what {@link #nodesForHash} does, for a key of one or more parts. */
  public List<String> nodesFor(Key key, int replicas) {
    return nodesForHash(Key.hashOf(key), replicas);
  }

  /** Does what {@link #nodesForHash} does, for a whole array. */
  public List<String> nodesFor(byte[] key, int replicas) {
    return nodesForHash(KeyHash.of(key), replicas);
  }

  /** Does what {@link #nodesForHash} does, for the bytes from the position to the limit. */
  public List<String> nodesFor(ByteBuffer key, int replicas) {
    return nodesForHash(KeyHash.of(key), replicas);
  }

  /** Does what {@link #nodesForHash} does, for a whole buffer. */
  public List<String> nodesFor(DirectBuffer key, int replicas) {
    return nodesForHash(KeyHash.of(key), replicas);
  }

  /**
   * Does what {@link #nodesForHash} does, for the bytes from the read position to the read limit.
   */
  public List<String> nodesFor(BytesStore<?, ?> key, int replicas) {
    return nodesForHash(KeyHash.of(key), replicas);
  }

  /**
   * Returns distinct nodes for a hashed key: its own, then each that would take over in turn.
   *
   * @throws IllegalArgumentException if the ring has fewer nodes
   */
  public List<String> nodesForHash(long hash, int replicas) {
    return handle.lookUp(
        (kernel, count, key) -> ((RingKernel) kernel).nodesFor(key, count), replicas, hash);
  }

  /** Returns the nodes, in the byte order of their names. */
  public List<String> nodes() {
    return List.copyOf(spec().weights().keySet());
  }

  /** Gives the ring a node of weight 1, and says whether that changed it. */
  public boolean addNode(String node) {
    return change(ring -> ring.weights().containsKey(node) ? ring : ring.withNode(node, 1));
  }

  /** Gives the ring a node, or one that it has another weight, and says whether that changed it. */
  public boolean addNode(String node, double weight) {
    return change(ring -> ring.withNode(node, weight));
  }

  /** Removes a node other than the last, and says whether the ring had it. */
  public boolean removeNode(String node) {
    return change(ring -> ring.withoutNode(node));
  }

  /**
   * Makes any change of nodes in one step, and says whether the ring changed. If another process
   * changes it first, the function is called again.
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
