package io.sketchbook;

import io.sketchbook.IngestAgent.Delivery;
import java.util.ArrayList;
import java.util.List;
import org.agrona.concurrent.ringbuffer.RingBuffer;

/** A store, a ring, and a place for the messages that an agent hands on. */
abstract class IngestFixture extends StoreFixture {
  final List<String> handedOn = new ArrayList<>();
  RingBuffer ring = Rings.MANY_TO_ONE.inMemory(1 << 16);

  final BloomFilter seen() {
    return store.bloom("seen", 100_000, 1e-9);
  }

  final CountMin counts() {
    return store.countMin("counts", 1e-4, 1e-3);
  }

  final IngestAgent.Builder handingOn() {
    return IngestAgent.from(ring).firstSeen(seen(), Rings.collectInto(handedOn));
  }

  final IngestAgent.Builder handingOn(MembershipFilter filter, Delivery delivery) {
    return IngestAgent.from(ring).firstSeen(filter, delivery, Rings.collectInto(handedOn));
  }

  final void write(String... texts) {
    Rings.write(ring, texts);
  }
}
