package io.sketchbook;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Size;

class ImmutableFilterSetsTest {
  @Property(tries = 40, seed = "1")
  void theBytesDependOnlyOnTheSet(
      @ForAll @Size(max = 700) Set<Long> hashes, @ForAll Random random) {
    ImmutableFilter.Builder plain = ImmutableFilter.builder(0.01);
    hashes.forEach(plain::addHash);
    ByteBuffer expected = plain.build();
    ImmutableFilter filter = ImmutableFilter.wrap(expected);
    assertThat(filter.count()).isEqualTo(hashes.size());
    assertThat(hashes).allMatch(filter::mightContainHash);

    List<Long> repeated = new ArrayList<>();
    hashes.forEach(hash -> repeated.addAll(Collections.nCopies(1 + random.nextInt(3), hash)));
    Collections.shuffle(repeated, random);
    ImmutableFilter.Builder mixed = ImmutableFilter.builder(0.01);
    KeyBatch batch = new KeyBatch(repeated.size() + 1);
    for (long hash : repeated) {
      if (random.nextBoolean()) {
        batch.addHash(hash);
      } else if (random.nextInt(100) == 0) {
        mixed.addHash(hash).build();
      } else {
        mixed.addHash(hash);
      }
    }
    assertThat(mixed.addAll(batch).build()).isEqualTo(expected);
  }
}
