package io.sketchbook.internal.hashring;

import static io.sketchbook.format.internal.RingLayout.SLOTS_OFFSET;
import static java.nio.ByteOrder.LITTLE_ENDIAN;

import com.dynatrace.hash4j.hashing.HashStream64;
import com.dynatrace.hash4j.hashing.Hashing;
import io.sketchbook.Health;
import io.sketchbook.format.internal.Remix;
import io.sketchbook.format.internal.Require;
import io.sketchbook.format.internal.RingLayout;
import io.sketchbook.internal.kernel.Host;
import io.sketchbook.internal.kernel.Kernel;
import io.sketchbook.offheap.Words;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;

/** The kernel of a hash ring: the slots that {@link RingPoints} describes. */
public final class RingKernel extends Kernel {
  public final RingNodes nodes;
  private final Words words;
  private final String[] names;
  private final int homes;
  private final long end;
  private final long salt;

  public RingKernel(Host host, RingLayout layout) {
    this(host, layout, readNodes(host, layout));
  }

  private RingKernel(Host host, RingLayout layout, RingNodes nodes) {
    super(host, layout);
    this.nodes = nodes;
    words = host.words;
    names = nodes.names;
    homes = layout.homes();
    end = layout.nodesOffset();
    salt = Remix.salt(layout.seed(), Remix.RING_KEYS, 0);
  }

  public String nodeFor(long hash) {
    return names[RingPoints.node(words.getPlain(slotFor(hash)))];
  }

  public List<String> nodesFor(long hash, int replicas) {
    String[] chosen = new String[(int) Require.inRange("replicas", replicas, 1, names.length)];
    BitSet taken = new BitSet();
    long slot = slotFor(hash);
    for (int count = 0; count < replicas; ) {
      int node = RingPoints.node(words.getPlain(slot));
      if (!taken.get(node)) {
        taken.set(node);
        chosen[count++] = names[node];
      }
      slot = slot + Long.BYTES == end ? SLOTS_OFFSET : slot + Long.BYTES;
    }
    return List.of(chosen);
  }

  @Override
  public Health health() {
    return new Health(0, 0, host.mayHaveLostAdds(), Optional.empty());
  }

  @Override
  public boolean takesUpdates() {
    return false;
  }

  private long slotFor(long hash) {
    long position = RingPoints.position(Remix.of(hash, salt, 0));
    long slot = SLOTS_OFFSET + (long) RingPoints.home(position, homes) * Long.BYTES;
    while (words.getPlain(slot) < position) {
      slot += Long.BYTES;
    }
    return slot;
  }

  /** Also checks all that lookups rely on to end, and to end at a node. */
  private static RingNodes readNodes(Host host, RingLayout layout) {
    HashStream64 checksum = Hashing.xxh3_64().hashStream();
    BitSet pointedAt = new BitSet();
    ByteBuffer bytes = ByteBuffer.allocate(layout.nodesBytes()).order(LITTLE_ENDIAN);
    for (long offset = SLOTS_OFFSET; offset < layout.byteSize(); offset += Long.BYTES) {
      long word = host.words.getPlain(offset);
      checksum.putLong(word);
      if (offset < layout.nodesOffset()) {
        pointedAt.set(RingPoints.node(word));
      } else {
        bytes.putLong(word);
      }
    }
    if (checksum.getAsLong() != layout.checksum()) {
      throw host.damaged("its points and nodes do not match their checksum");
    }
    try {
      RingNodes nodes = RingNodes.decode(bytes.flip());
      if (layout.homes() != RingPoints.homes(nodes, layout.pointsPerNode())
          || pointedAt.length() != nodes.names.length
          || pointedAt.cardinality() != nodes.names.length
          || host.words.getPlain(layout.nodesOffset() - Long.BYTES) < RingPoints.LAST_POSITION) {
        throw host.damaged("its points do not fit its nodes");
      }
      return nodes;
    } catch (IllegalArgumentException e) {
      throw host.damaged(String.valueOf(e.getMessage()));
    }
  }
}
