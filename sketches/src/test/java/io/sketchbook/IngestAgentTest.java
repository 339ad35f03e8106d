package io.sketchbook;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.sketchbook.IngestAgent.Delivery;
import io.sketchbook.support.IngestFixture;
import io.sketchbook.support.Rings;
import io.sketchbook.testkit.ThisProcess;
import io.sketchbook.testkit.Threads;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.agrona.concurrent.AgentRunner;
import org.agrona.concurrent.BackoffIdleStrategy;
import org.agrona.concurrent.BusySpinIdleStrategy;
import org.agrona.concurrent.IdleStrategy;
import org.agrona.concurrent.NoOpIdleStrategy;
import org.agrona.concurrent.SleepingMillisIdleStrategy;
import org.agrona.concurrent.UnsafeBuffer;
import org.agrona.concurrent.YieldingIdleStrategy;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

@Tag("slow")
class IngestAgentTest extends IngestFixture {
  private static final SlidingTopKSpec SLIDING_TOP =
      TopKSpec.of(2).withMaxKeyLength(64).sliding(Duration.ofDays(1000));

  @Test
  void feedsSeveralSketchesOfEachFamily() {
    List<Sketch> sketches = everyKind();
    IngestAgent agent = into(IngestAgent.from(ring), sketches).batchSize(4).build();
    write("a", "b", "a", "", "a", "b");

    assertThat(List.of(agent.doWork(), agent.doWork(), agent.doWork())).containsExactly(4, 2, 0);

    for (Sketch sketch : sketches) {
      assertThat(sketch.keyForms()).containsExactly(KeyForm.BYTES);
      Stream<String> keys = Stream.of("a", "b", "", "c");
      if (sketch instanceof MembershipFilter filter) {
        assertThat(keys.filter(filter::mightContain)).containsExactly("a", "b", "");
      } else if (sketch instanceof FrequencySketch counts) {
        assertThat(keys.map(counts::estimate)).containsExactly(3L, 2L, 1L, 0L);
      } else if (sketch instanceof SlidingHyperLogLog lately) {
        assertThat(lately.estimate()).isEqualTo(3);
      } else {
        assertThat(((HyperLogLog) sketch).estimate()).isEqualTo(3);
      }
    }
    assertThat(store.topK("top", 2).top()).hasToString("[a=3, b=2]");
    assertThat(store.openOrCreate("lately top", SLIDING_TOP).top()).hasToString("[a=3, b=2]");
  }

  @Test
  void aSlidingTopKForgetsOldMessagesAndPassesOverAKeyThatIsTooLong() {
    Instant[] now = {Instant.parse("2026-01-05T00:00:00Z")};
    try (SketchStore timed = SketchStore.builder(directory).clock(() -> now[0]).open()) {
      SlidingTopK top = timed.openOrCreate("top", SLIDING_TOP);
      IngestAgent agent = IngestAgent.from(ring).into(top).into(counts()).build();
      write("old", "old");
      agent.doWork();
      now[0] = now[0].plus(SLIDING_TOP.window().multipliedBy(2));

      write("a", "x".repeat(65), "b", "a");
      assertThatIllegalArgumentException()
          .isThrownBy(agent::doWork)
          .withMessageContaining("passed over a message");
      assertThat(agent.doWork()).isEqualTo(4);

      assertThat(top.top()).hasToString("[a=2, b=1]");
      assertThat(counts().total()).isEqualTo(6);
    }
  }

  @ParameterizedTest
  @EnumSource
  void handsOnEachNewKeyOnceAndCountsThemAll(Delivery delivery) {
    seen().add("old");
    IngestAgent agent = handingOn(seen(), delivery).into(counts()).batchSize(4).build();
    write("a", "old", "a", "b", "b", "c", "a");
    agent.onClose();
    assertThat(handedOn).containsExactly("a", "b", "c");
    assertThat(counts().total()).isEqualTo(7);
  }

  @ParameterizedTest
  @EnumSource
  void handsOnEachNewKeyOnceWhileASetGrows(Delivery delivery) {
    FingerprintSet set = store.fingerprintSet("set");
    IngestAgent agent = handingOn(set, delivery).build();
    List<String> keys = IntStream.range(0, 100_000).mapToObj(Integer::toString).toList();
    for (int i = 0; i < keys.size(); i++) {
      write(keys.get(i), keys.get(i / 2));
      while (i % 100 == 0 && ring.size() > 0) {
        agent.doWork();
      }
    }
    agent.onClose();
    assertThat(handedOn).isEqualTo(keys);
    assertThat(set.sizeInBytes()).isGreaterThan(set.spec().sizeInBytes());
  }

  @ParameterizedTest
  @EnumSource
  void renewsRepeatedKeysInAnExpiringFilter(Delivery delivery) {
    handOnASteadyKeyForHours(delivery, ExpiringBloomSpec.of(100, 1e-6, Duration.ofHours(1)));
    assertThat(handedOn).containsExactly("once", "steady", "once");
  }

  @ParameterizedTest
  @EnumSource
  void renewsRepeatedKeysInASet(Delivery delivery) {
    handOnASteadyKeyForHours(delivery, FingerprintSetSpec.of(Duration.ofHours(1)));
    assertThat(handedOn).containsExactly("once", "steady", "once");
  }

  @ParameterizedTest
  @EnumSource
  void handsARepeatedKeyOnAgainIfTheSetDoesNotRenewIt(Delivery delivery) {
    handOnASteadyKeyForHours(delivery, FingerprintSetSpec.of(Duration.ofHours(1)).withoutRenewal());
    assertThat(handedOn).containsExactly("once", "steady", "steady", "steady", "once");
  }

  private void handOnASteadyKeyForHours(Delivery delivery, FilterSpec<?> spec) {
    Instant[] now = {Instant.parse("2026-01-05T00:00:00Z")};
    try (SketchStore timed = SketchStore.builder(directory).clock(() -> now[0]).open()) {
      MembershipFilter recent = timed.openOrCreate("recent", spec);
      IngestAgent agent = handingOn(recent, delivery).build();
      write("once");
      for (int i = 0; i < 8; i++) {
        write("steady");
        agent.doWork();
        now[0] = now[0].plus(Duration.ofMinutes(30));
      }
      write("once", "steady");
      agent.doWork();
    }
  }

  @Test
  void hashesTheLocatedKeyOnceAndHandsOnTheWholeMessage() {
    List<Integer> located = new ArrayList<>();
    IngestAgent agent =
        handingOn()
            .into(counts())
            .into(store.hyperLogLog("distinct"))
            .key(
                (type, message, key) -> {
                  located.add(type);
                  key.wrap(message, 2, message.capacity() - 2);
                })
            .build();
    write("1:a", "2:a", "3:b");
    agent.doWork();
    assertThat(located).containsExactly(1, 1, 1);
    assertThat(handedOn).containsExactly("1:a", "3:b");
    assertThat(counts().estimate("a")).isEqualTo(2);
  }

  @Test
  void meetsKeysThatWereAddedAsLongs() {
    CountMin counts = counts();
    IngestAgent agent =
        IngestAgent.from(ring)
            .key((type, message, key) -> key.wrap(message, 4, Long.BYTES))
            .longKeys()
            .into(counts)
            .build();
    UnsafeBuffer message = new UnsafeBuffer(new byte[20]);
    message.putLong(4, 42);
    ring.write(1, message, 0, 20);
    agent.doWork();
    assertThat(counts.estimate(42)).isOne();
    assertThat(counts.keyForms()).containsExactly(KeyForm.LONG);
  }

  @ParameterizedTest
  @EnumSource
  void allocatesNothing(Delivery delivery) {
    long[] handled = {0};
    var builder =
        IngestAgent.from(ring).firstSeen(seen(), delivery, (type, buffer, at, n) -> handled[0]++);
    IngestAgent agent = into(builder, everyKind()).build();
    UnsafeBuffer message = new UnsafeBuffer(new byte[20]);
    long bytes =
        ThisProcess.steadyAllocation(
            number -> {
              message.putLong(0, number);
              ring.write(1, message, 0, 20);
              ring.write(1, message, 0, 20);
              if (number % 10 < 2) {
                agent.doWork();
                agent.doWork();
              }
            });
    assertThat(bytes).isZero();
    assertThat(handled[0]).isGreaterThan(1900);
  }

  @ParameterizedTest
  @EnumSource
  void keepsOrderThroughWrapsPaddingAndAbortedClaims(Rings type) {
    ring = type.inMemory(512);
    IngestAgent agent = handingOn().batchSize(5).build();
    Random random = new Random(1);
    List<String> sent = new ArrayList<>();
    for (int i = 0; i < 5000; i++) {
      String text = i + "-".repeat(random.nextInt(60));
      while (!Rings.offer(ring, text)) {
        agent.doWork();
      }
      sent.add(text);
      int claim = random.nextInt(8) == 0 ? ring.tryClaim(1, random.nextInt(60)) : -1;
      if (claim > 0) {
        ring.abort(claim);
      }
      if (random.nextInt(8) == 0) {
        agent.doWork();
      }
    }
    agent.onClose();
    assertThat(handedOn).isEqualTo(sent);
    assertThat(ring.size()).isZero();
  }

  static Stream<IdleStrategy> idleStrategies() {
    return Stream.of(
        new BackoffIdleStrategy(),
        new BusySpinIdleStrategy(),
        new NoOpIdleStrategy(),
        new SleepingMillisIdleStrategy(1),
        new YieldingIdleStrategy());
  }

  @ParameterizedTest
  @MethodSource("idleStrategies")
  void runsUnderARunnerBesideProducers(IdleStrategy idleStrategy) throws Exception {
    List<Throwable> errors = new CopyOnWriteArrayList<>();
    BloomFilter seen = seen();
    var handler = Rings.collectInto(handedOn);
    IngestAgent agent =
        IngestAgent.from(ring)
            .firstSeen(seen, handler)
            .into(store.hyperLogLog("distinct"))
            .into(store.topK("hot", 10))
            .build();
    try (AgentRunner runner = new AgentRunner(idleStrategy, errors::add, null, agent)) {
      AgentRunner.startOnThread(runner);
      Threads.run(
          2,
          thread -> {
            for (int i = 0; i < 4000; i++) {
              while (!Rings.offer(ring, "key " + i)) {
                Thread.sleep(1);
              }
            }
          });
    }
    assertThat(errors).isEmpty();
    assertThat(handedOn).hasSize(4000).doesNotHaveDuplicates();
    assertThat(store.topK("hot", 10).total()).isEqualTo(8000);
  }

  @Test
  void aRunnerThatIsStoppedByAnInterruptDrainsTheRing() {
    IngestAgent agent = handingOn().batchSize(1).build();
    IdleStrategy lastWords =
        new IdleStrategy() {
          @Override
          public void idle(int work) {
            idle();
          }

          @Override
          public void idle() {
            write("a", "b", "c");
            Thread.currentThread().interrupt();
          }

          @Override
          public void reset() {}
        };
    new AgentRunner(lastWords, error -> handedOn.add(error.toString()), null, agent).run();
    assertThat(Thread.interrupted()).isTrue();
    assertThat(handedOn).containsExactly("a", "b", "c");
  }

  @Test
  void closingEndsThoughProducersGoOn() {
    IngestAgent agent =
        IngestAgent.from(ring)
            .firstSeen(seen(), (type, buffer, index, length) -> write("after " + index))
            .build();
    write("a", "b");
    agent.onClose();
    assertThat(seen().approximateCount()).isEqualTo(2);
  }

  @Test
  void refusesWhatCannotWork() {
    assertThatIllegalStateException()
        .isThrownBy(IngestAgent.from(ring)::build)
        .withMessageContaining("no sketch");
    assertThatIllegalStateException()
        .isThrownBy(() -> handingOn().firstSeen(seen(), Rings.collectInto(handedOn)))
        .withMessageContaining("already");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> handingOn(store.countingBloom("c", 10, 0.01), Delivery.AT_MOST_ONCE))
        .withMessageContaining("several winners");
    assertThatIllegalArgumentException().isThrownBy(() -> handingOn().batchSize(0));
    assertThatIllegalArgumentException().isThrownBy(() -> handingOn().batchSize(65_537));
    assertThatIllegalArgumentException().isThrownBy(() -> handingOn().unblockAfter(Duration.ZERO));
  }

  private List<Sketch> everyKind() {
    return List.of(
        store.bloom("bloom", 50_000, 1e-4),
        store.scalableBloom("scalable", 50_000, 1e-4),
        store.countingBloom("counting", 50_000, 1e-4),
        store.expiringBloom("expiring", 50_000, 1e-4, Duration.ofDays(1000)),
        store.fingerprintSet("set"),
        store.fingerprintSet("expiring set", Duration.ofDays(1000)),
        store.hyperLogLog("distinct"),
        store.hyperLogLog("coarse", 10),
        counts(),
        store.conservativeCountMin("conservative", 1e-3, 1e-3),
        store.slidingHyperLogLog("lately distinct", Duration.ofDays(1000)),
        store.slidingCountMin("lately counted", 1e-3, 1e-3, Duration.ofDays(1000)),
        store.openOrCreate("lately top", SLIDING_TOP),
        store.topK("top", 2),
        store.topK("more", 10));
  }

  private static IngestAgent.Builder into(IngestAgent.Builder builder, List<Sketch> sketches) {
    for (Sketch sketch : sketches) {
      if (sketch instanceof KeySetSketch set) {
        builder.into(set);
      } else {
        builder.into((FrequencySketch) sketch);
      }
    }
    return builder;
  }
}
