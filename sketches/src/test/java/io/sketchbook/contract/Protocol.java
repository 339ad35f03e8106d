package io.sketchbook.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sketchbook.BloomFilter;
import io.sketchbook.BloomSpec;
import io.sketchbook.CountMin;
import io.sketchbook.CountMinSpec;
import io.sketchbook.ExpiringBloomFilter;
import io.sketchbook.FingerprintSet;
import io.sketchbook.HashRing;
import io.sketchbook.HashRingSpec;
import io.sketchbook.MembershipFilter;
import io.sketchbook.NoSuchSketchException;
import io.sketchbook.Rebuilder;
import io.sketchbook.ScalableBloomFilter;
import io.sketchbook.ScalableBloomSpec;
import io.sketchbook.Sketch;
import io.sketchbook.SketchStore;
import io.sketchbook.internal.file.SketchNames;
import io.sketchbook.internal.filter.GrowthTest;
import io.sketchbook.support.DueSet;
import io.sketchbook.support.Keys;
import io.sketchbook.support.KillPoint;
import io.sketchbook.support.Specimen;
import io.sketchbook.testkit.Step;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.List;
import java.util.function.Function;
import java.util.stream.LongStream;

/**
 * The calls that take several steps, each with what must hold after a kill between any two. A
 * survivor sets the scene and keeps its handles; a victim makes the call; the survivor goes on.
 */
enum Protocol {
  OPEN_ADD_AND_CLOSE {
    @Override
    Survivor prepare(SketchStore store) {
      filled(store, NAME, 0).close();
      return said -> assertOneWinnerEach(store, store.open(NAME, BloomFilter.class), said);
    }

    @Override
    Call victim(SketchStore store) {
      return () -> {
        try (SketchStore own = SketchStore.open(store.directory())) {
          win(own.open(NAME, BloomFilter.class), KEYS);
        }
      };
    }
  },

  CLAIM {
    @Override
    Survivor prepare(SketchStore store) {
      BloomFilter filter = filled(store, NAME, 0);
      return said -> assertOneWinnerEach(store, filter, said);
    }

    @Override
    Call victim(SketchStore store) {
      BloomFilter filter = store.open(NAME, BloomFilter.class);
      return () -> {
        win(filter, KEYS);
        Keys.add(filter, KEYS + 1, KEYS + 2);
      };
    }
  },

  GROWTH {
    @Override
    Survivor prepare(SketchStore store) {
      // A twin shows which key makes the filter grow.
      long grower = GrowthTest.fillStage(store.scalableBloom("twin", KEYS, FPP), 0) - 1;
      ScalableBloomFilter filter = store.scalableBloom(NAME, KEYS, FPP);
      LongStream.range(0, grower).forEach(filter::add);
      return said -> {
        assertThat(Keys.found(filter, 0, grower)).isEqualTo(grower);
        assertOneWinnerEach(store, filter, said);
        assertThat(filter.stages()).isGreaterThan(1);
        assertThat(store.directory().resolve(SketchNames.toPath(NAME)))
            .hasSize(filter.sizeInBytes());
      };
    }

    @Override
    Call victim(SketchStore store) {
      ScalableBloomFilter filter = store.open(NAME, ScalableBloomFilter.class);
      long firstAbsent = LongStream.iterate(0, filter::mightContain, key -> key + 1).count();
      return () -> {
        for (long key = firstAbsent; filter.stages() == 1; key++) {
          win(filter, key);
        }
      };
    }
  },

  /** Generation g gets the keys from 2 g to 2 g + 1, and the victim begins generation 0. */
  ROTATION {
    @Override
    Survivor prepare(SketchStore store) {
      LongStream.range(-3, 0).forEach(generation -> addIn(generation, store.directory()));
      ExpiringBloomFilter filter = store.open(NAME, ExpiringBloomFilter.class);
      return said -> {
        assertThat(Keys.found(filter, -4, 0)).isEqualTo(4);
        said.forEach(won -> assertThat(filter.add(Long.parseLong(won))).isFalse());
        Keys.add(filter, 0, 2);
        LongStream.range(1, 6).forEach(generation -> addIn(generation, store.directory()));
      };
    }

    @Override
    Call victim(SketchStore store) {
      ExpiringBloomFilter filter = store.open(NAME, ExpiringBloomFilter.class);
      return () -> win(filter, 0);
    }

    private void addIn(long generation, Path directory) {
      InstantSource clock =
          InstantSource.fixed(Specimen.NOW.plus(Specimen.GENERATION.multipliedBy(generation)));
      try (SketchStore then = SketchStore.builder(directory).clock(clock).open()) {
        var filter = then.expiringBloom(NAME, 10, 1e-6, Specimen.GENERATION.multipliedBy(2));
        long end = 2 * generation + 2;
        long oldest = Math.max(-6, end - 6);
        assertThat(Keys.add(filter, end - 2, end)).isEqualTo(2);
        assertThat(Keys.found(filter, oldest, end)).as("live keys").isEqualTo(end - oldest);
        assertThat(Keys.found(filter, -6, oldest)).as("expired keys").isZero();
      }
    }
  },

  CREATE {
    @Override
    Survivor prepare(SketchStore store) {
      return said -> assertOneWinnerEach(store, filled(store, NAME, 0), said);
    }

    @Override
    Call victim(SketchStore store) {
      return () -> store.openOrCreate(NAME, FILTER);
    }
  },

  REPLACE {
    @Override
    Survivor prepare(SketchStore store) {
      BloomFilter live = filled(store, NAME, -KEYS);
      BloomFilter staged = filled(store, OTHER, 0);
      return said -> {
        boolean replaced = !store.names().contains(OTHER);
        assertHoldsOnly(replaced ? 0 : -KEYS, live);
        assertHoldsOnly(0, staged);
        assertThat(staged.add(KEYS)).isTrue();
        if (!replaced) {
          store.replace(NAME, OTHER);
        }
        assertThat(live.add(KEYS)).isFalse();
        assertOneWinnerEach(store, live, said);
      };
    }

    @Override
    Call victim(SketchStore store) {
      return () -> store.replace(NAME, OTHER);
    }
  },

  RESTORE {
    @Override
    Survivor prepare(SketchStore store) {
      BloomFilter live = filled(store, NAME, -KEYS);
      filled(store, OTHER, 0);
      store.snapshot(OTHER, beside(store, "snapshot"));
      return said -> {
        boolean restored = readAfresh(store, BloomFilter.class, now -> now.mightContain(0));
        assertHoldsOnly(restored ? 0 : -KEYS, live);
        if (!restored) {
          store.restore(NAME, beside(store, "snapshot"));
        }
        assertOneWinnerEach(store, live, said);
      };
    }

    @Override
    Call victim(SketchStore store) {
      return () -> store.restore(NAME, beside(store, "snapshot"));
    }
  },

  DELETE {
    @Override
    Survivor prepare(SketchStore store) {
      BloomFilter filter = filled(store, NAME, 0);
      return said -> {
        if (store.names().contains(NAME)) {
          assertOneWinnerEach(store, filter, said);
          assertThat(store.delete(NAME)).isTrue();
        }
        assertThatThrownBy(() -> filter.add(-1)).isInstanceOf(NoSuchSketchException.class);
        assertHoldsOnly(-KEYS, filled(store, NAME, -KEYS));
      };
    }

    @Override
    Call victim(SketchStore store) {
      return () -> store.delete(NAME);
    }
  },

  RING_CHANGE {
    @Override
    Survivor prepare(SketchStore store) {
      HashRing ring = store.openOrCreate(NAME, HashRingSpec.of(List.of("a")).withPointsPerNode(4));
      return said -> {
        List<String> nodes = readAfresh(store, HashRing.class, HashRing::nodes);
        assertThat(ring.nodes()).isEqualTo(nodes).isIn(List.of("a"), List.of("a", "b"));
        assertThat(ring.addNode("b")).isEqualTo(nodes.size() == 1);
        assertThat(ring.addNode("c")).isTrue();
        assertThat(readAfresh(store, HashRing.class, HashRing::nodes))
            .containsExactly("a", "b", "c");
      };
    }

    @Override
    Call victim(SketchStore store) {
      HashRing ring = store.open(NAME, HashRing.class);
      return () -> ring.addNode("b");
    }
  },

  /** The survivor has no handle to the target, or the merge would be made in place. */
  MERGE_INTO_A_COPY {
    @Override
    Survivor prepare(SketchStore store) {
      try (SketchStore own = SketchStore.open(store.directory())) {
        own.openOrCreate(NAME, CountMinSpec.ofSize(8, 2)).add("key", 5);
        own.openOrCreate(OTHER, CountMinSpec.ofSize(8, 2)).add("key", 7);
      }
      return said -> {
        long total = readAfresh(store, CountMin.class, CountMin::total);
        long estimate = readAfresh(store, CountMin.class, now -> now.estimate("key"));
        assertThat(estimate).isEqualTo(total).isIn(5L, 12L);
        if (total == 5) {
          store.merge(NAME, List.of(OTHER));
        }
        assertThat(store.open(NAME, CountMin.class).add("key")).isEqualTo(13);
      };
    }

    @Override
    Call victim(SketchStore store) {
      return () -> store.merge(NAME, List.of(OTHER));
    }
  },

  /** A commit that was sent lands in any case, if need be after the survivor's scans. */
  INSERT_OF_A_ROW {
    @Override
    Survivor prepare(SketchStore store) {
      rebuild(store, KEYS);
      MembershipFilter live = store.open(NAME, MembershipFilter.class);
      return said -> {
        long rows = KEYS + said.size();
        for (int night = 0; night < 2; night++) {
          assertThat(Keys.found(live, 0, rows)).isEqualTo(rows);
          rebuild(store, Files.exists(beside(store, "row")) ? rows : KEYS);
        }
        assertThat(Keys.found(live, 0, rows)).isEqualTo(rows);
      };
    }

    @Override
    Call victim(SketchStore store) {
      return () -> {
        try (Rebuilder.Insert insert = Rebuilder.of(store, NAME).beginInsert()) {
          insert.add(KEYS);
          System.out.println("sent the commit");
          Files.createFile(beside(store, "row"));
          insert.committed();
        }
      };
    }
  },

  /** Row 1 is pending throughout, and no scan sees it. */
  REBUILD {
    @Override
    Survivor prepare(SketchStore store) {
      try (Rebuilder.Insert insert = Rebuilder.of(store, NAME).beginInsert()) {
        insert.add(1);
      }
      rebuild(store, 1);
      MembershipFilter live = store.open(NAME, MembershipFilter.class);
      return said -> {
        try (Rebuilder.Insert insert = Rebuilder.of(store, NAME).beginInsert()) {
          insert.add(2);
          assertThat(Keys.found(live, 0, 3)).isEqualTo(3);
          rebuild(store, 1);
        }
        assertThat(Keys.found(live, 0, 3)).isEqualTo(3);
        assertThat(store.names()).containsExactly(NAME);
      };
    }

    @Override
    Call victim(SketchStore store) {
      return () -> rebuild(store, 1);
    }
  },

  GROUPS {
    @Override
    Survivor prepare(SketchStore store) {
      return KeyedSteps.prepare(store);
    }

    @Override
    Call victim(SketchStore store) {
      return KeyedSteps.victim(store);
    }

    @Override
    List<Stretch> stretches() {
      return KeyedSteps.stretches();
    }
  },

  /** The victim's add starts the rebuild, and its close waits for the end. */
  REBUILD_OF_A_SET {
    @Override
    Survivor prepare(SketchStore store) {
      DueSet.create(store.directory(), NAME);
      FingerprintSet set = store.fingerprintSet(NAME);
      return said -> {
        DueSet.assertWhole(set, DueSet.END);
        said.forEach(won -> assertThat(set.add(Long.parseLong(won))).isFalse());
        long end = DueSet.END + MORE_KEYS;
        assertThat(Keys.add(set, DueSet.END + 1, end)).isEqualTo(MORE_KEYS - 1);
        set.add(DueSet.END);
        store.close();
        DueSet.assertTheNextWriterFinishes(store.directory(), NAME, end);
      };
    }

    @Override
    Call victim(SketchStore store) {
      FingerprintSet set = store.fingerprintSet(NAME);
      return () -> {
        win(set, DueSet.END);
        store.close();
      };
    }

    /** The copy has 100,000 writes and no other step, so a sample of it must do. */
    @Override
    List<Stretch> stretches() {
      Step segment = KillPoint.HALF_COPIED.step();
      Step promotion = KillPoint.COPIED_BUT_NOT_PROMOTED.step();
      return List.of(
          new Stretch(Stretch.BEGIN, 1, segment, 1),
          new Stretch(segment, 1, segment, 211),
          new Stretch(segment, 64, segment, 223),
          new Stretch(segment, 128, promotion, 227),
          new Stretch(promotion, 1, Stretch.END, 1));
    }
  };

  /** A part of the victim's call, from the nth time at one step to the next time at another. */
  record Stretch(Step begin, int nth, Step end, int stepsBetweenKills) {
    static final Step BEGIN = Step.entryTo(KillAtEachStepTest.Victim.class.getName(), "begin");
    static final Step END = Step.entryTo(KillAtEachStepTest.Victim.class.getName(), "end");
    static final Stretch WHOLE = new Stretch(BEGIN, 1, END, 1);
  }

  /** Goes on after the kill, knowing the lines that the victim has printed. */
  interface Survivor {
    void goOn(List<String> said);
  }

  interface Call {
    void run() throws IOException;
  }

  private static final String NAME = "subject";
  private static final String OTHER = "other";
  private static final long KEYS = 100;
  private static final long MORE_KEYS = 10_000;
  private static final double FPP = 1e-9;
  private static final BloomSpec FILTER = BloomSpec.of(MORE_KEYS + KEYS, FPP);

  /** Sets the scene, in the survivor's process. */
  abstract Survivor prepare(SketchStore store);

  /** Opens what the call needs, in the victim's process. */
  abstract Call victim(SketchStore store);

  List<Stretch> stretches() {
    return List.of(Stretch.WHOLE);
  }

  private static BloomFilter filled(SketchStore store, String name, long firstKey) {
    BloomFilter filter = store.openOrCreate(name, FILTER);
    Keys.add(filter, firstKey, firstKey + KEYS);
    return filter;
  }

  private static void win(MembershipFilter filter, long key) {
    if (filter.add(key)) {
      System.out.println(key);
    }
  }

  private static void rebuild(SketchStore store, long rows) {
    Rebuilder.of(store, NAME)
        .rebuild(ScalableBloomSpec.of(KEYS, FPP), staged -> Keys.add(staged, 0, rows));
  }

  private static Path beside(SketchStore store, String file) {
    return store.directory().resolveSibling(file);
  }

  private static <S extends Sketch, T> T readAfresh(
      SketchStore store, Class<S> type, Function<S, T> question) {
    try (SketchStore newcomer = SketchStore.openReadOnly(store.directory())) {
      return question.apply(newcomer.open(NAME, type));
    }
  }

  private static void assertHoldsOnly(long firstKey, MembershipFilter filter) {
    assertThat(Keys.found(filter, firstKey, firstKey + KEYS)).isEqualTo(KEYS);
    assertThat(Keys.found(filter, -KEYS, KEYS)).isEqualTo(KEYS);
  }

  /**
   * The first keys and those that the victim won stay won. Of the other keys, all get a winner but
   * the one that the victim was adding, and none gets two.
   */
  private static void assertOneWinnerEach(
      SketchStore store, MembershipFilter filter, List<String> won) {
    assertThat(Keys.found(filter, 0, KEYS)).isEqualTo(KEYS);
    won.forEach(key -> assertThat(filter.add(Long.parseLong(key))).as("wins %s", key).isFalse());
    long absent = MORE_KEYS - Keys.found(filter, 0, MORE_KEYS);
    assertThat(Keys.add(filter, 0, MORE_KEYS)).isBetween(absent - 1, absent);
    assertThat(Keys.add(filter, 0, MORE_KEYS)).isZero();
    long found = readAfresh(store, MembershipFilter.class, now -> Keys.found(now, 0, MORE_KEYS));
    assertThat(found).as("found by a newcomer").isEqualTo(MORE_KEYS);
  }
}
