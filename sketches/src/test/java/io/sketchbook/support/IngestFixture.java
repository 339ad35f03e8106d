package io.sketchbook.support;

import io.sketchbook.BloomFilter;
import io.sketchbook.CountMin;
import io.sketchbook.IngestAgent;
import io.sketchbook.IngestAgent.Delivery;
import io.sketchbook.MembershipFilter;
import java.util.ArrayList;
import java.util.List;
import org.agrona.concurrent.ringbuffer.RingBuffer;

/** A store, a ring, and a place for the messages that an agent hands on. */
public abstract class IngestFixture extends StoreFixture {
  public final List<String> handedOn = new ArrayList<>();
  public RingBuffer ring = Rings.MANY_TO_ONE.inMemory(1 << 16);

  public final BloomFilter seen() {
    return store.bloom("seen", 100_000, 1e-9);
  }

  public final CountMin counts() {
    return store.countMin("counts", 1e-4, 1e-3);
  }

  public final IngestAgent.Builder handingOn() {
    return IngestAgent.from(ring).firstSeen(seen(), Rings.collectInto(handedOn));
  }

  public final IngestAgent.Builder handingOn(MembershipFilter filter, Delivery delivery) {
    return IngestAgent.from(ring).firstSeen(filter, delivery, Rings.collectInto(handedOn));
  }

  public final void write(String... texts) {
    Rings.write(ring, texts);
  }
}
