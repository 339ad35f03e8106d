package io.sketchbook.fileformat;

import static io.sketchbook.fileformat.ReferenceReader.HEADER;
import static io.sketchbook.fileformat.ReferenceReader.checked;
import static io.sketchbook.fileformat.ReferenceReader.xxh3;
import static io.sketchbook.support.Specimen.NAME;
import static io.sketchbook.support.Specimen.NOW;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.sketchbook.FingerprintSet;
import io.sketchbook.FrequencySketch;
import io.sketchbook.HashRing;
import io.sketchbook.Key;
import io.sketchbook.MembershipFilter;
import io.sketchbook.SketchSpec;
import io.sketchbook.SketchStore;
import io.sketchbook.SlidingTopK;
import io.sketchbook.TopK;
import io.sketchbook.support.Golden;
import io.sketchbook.support.Keys;
import io.sketchbook.support.MidRebuild;
import io.sketchbook.support.Specimen;
import io.sketchbook.support.StoreFixture;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Holds docs/format.md, as {@link ReferenceReader} follows it, against the library. */
class FormatPageTest extends StoreFixture {
  private static final List<String> KINDS =
      List.of(
          "bloom",
          "scalable-bloom",
          "counting-bloom",
          "expiring-bloom",
          "hll",
          "count-min",
          "top-k",
          "ring",
          "fingerprint-set",
          "keyed-hll",
          "sliding-hll",
          "sliding-count-min",
          "sliding-top-k");
  private static final List<String> KEYS =
      LongStream.range(0, 2 * Golden.KEYS).mapToObj(Specimen::key).toList();

  @ParameterizedTest
  @EnumSource
  void theHeaderAndTheLengthAreAsWritten(Specimen specimen) {
    byte[] file = Golden.bytes(specimen);
    ReferenceReader reader = new ReferenceReader(file);
    SketchSpec<?> spec = specimen.spec(Golden.KEYS);
    int version = Golden.firstVersion(specimen);
    assertThat(new String(file, 0, 12, US_ASCII)).isEqualTo("SKETCHBK" + (char) version + "\0\0\0");
    assertThat(KINDS.get(reader.kind() - 1)).isEqualTo(spec.kind());
    assertThat(LongStream.of(16, 24, 120, 128, 136, 144).map(reader::word))
        .containsExactly(
            1L,
            spec.seed(),
            xxh3(file, 0, 120),
            checked(reader.word(128)),
            checked(0),
            checked(reader.word(144)));
    assertThat(reader.word(152)).isZero();
    assertThat(Arrays.copyOfRange(file, version == 1 ? 160 : 184, HEADER)).containsOnly(0);
    assertThat(reader.stageBounds()).endsWith((long) file.length);
  }

  @ParameterizedTest
  @EnumSource
  void aNewFileHasVersion2AndItsIds(Specimen specimen) throws IOException {
    long id = store.openOrCreate(NAME, specimen.spec(Golden.KEYS)).id();
    byte[] file = Files.readAllBytes(fileOf(NAME));
    long inode = (Long) Files.getAttribute(fileOf(NAME), "unix:ino");

    assertThat(new String(file, 0, 12, US_ASCII)).isEqualTo("SKETCHBK\2\0\0\0");
    assertThat(LongStream.of(120, 160, 168, 176).map(new ReferenceReader(file)::word))
        .containsExactly(xxh3(file, 0, 120), checked(id), checked(id), checked(inode));
    assertThat(Arrays.copyOfRange(file, 184, HEADER)).containsOnly(0);
  }

  /**
   * The times reach past the end of both generations of the expiring filter, and of a set's time to
   * live.
   */
  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.MATCH_ALL, names = ".*BLOOM.*|.*FINGERPRINT_SET")
  void filtersAnswerAlike(Specimen specimen) throws IOException {
    ReferenceReader reader = installed(specimen);
    for (int age :
        specimen.name().startsWith("EXPIRING") ? List.of(-1, 0, 1, 2, 3, 64) : List.of(0)) {
      Instant time = NOW.plus(Specimen.GENERATION.multipliedBy(age));
      try (SketchStore then = SketchStore.builder(directory).clock(() -> time).open()) {
        MembershipFilter filter = then.open(NAME, MembershipFilter.class);
        assertThat(KEYS)
            .allMatch(key -> reader.mightContain(key, time) == filter.mightContain(key));
      }
    }
  }

  /** Keys are added, renewed and removed in each of several tables, and expire in turn. */
  @Tag("slow")
  @Test
  void aSetInMidRebuildAnswersAlike() {
    Instant[] time = {NOW};
    try (SketchStore timed = SketchStore.builder(directory).clock(() -> time[0]).open()) {
      FingerprintSet set = timed.fingerprintSet(NAME, Duration.ofHours(2));
      MidRebuild.keep(
          set,
          () -> {
            for (int round = 0; round < 3; round++) {
              Specimen.add(set, 400L * round, 400L * round + 800);
              KEYS.subList(300 * round, 300 * round + 100).forEach(set::remove);
              Keys.add(set, 60_000L * round, 60_000L * (round + 1));
              time[0] = time[0].plus(Duration.ofMinutes(50));
            }
            ReferenceSet reader = ReferenceSet.read(fileOf(NAME));
            assertThat(reader.tables()).hasSizeGreaterThan(2);
            for (int held : new int[] {1100, 800, 0}) {
              assertThat(KEYS.stream().filter(key -> reader.holds(key, time[0])).toList())
                  .isEqualTo(KEYS.stream().filter(set::mightContain).toList())
                  .hasSize(held);
              time[0] = time[0].plus(Duration.ofMinutes(50));
            }
          });
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"HLL", "SEEDED_HLL"})
  void registersAreThoseOfTheKeys(Specimen specimen) {
    byte[] file = Golden.bytes(specimen);
    assertThat(new ReferenceReader(file).registersAfter(KEYS.subList(0, Golden.KEYS)))
        .isEqualTo(Arrays.copyOfRange(file, HEADER, file.length));
  }

  /** A group's registers have those of its keys that none of its tables has. */
  @Test
  void groupsHoldTheTokensAndRegistersOfTheirKeys() {
    byte[] file = Golden.bytes(Specimen.KEYED_HLL);
    ReferenceGroups reader = new ReferenceGroups(file);
    Map<String, List<String>> groups = new HashMap<>();
    for (int n = 0; n < Golden.MORE_GROUPS; n++) {
      groups.put(
          HexFormat.of().formatHex(new Key().add(n).toByteArray()), List.of(Specimen.key(n)));
    }
    for (int n = 0; n < Golden.KEYS; n++) {
      for (String name : List.of(KEYS.get(n), Specimen.sharedGroup(n))) {
        groups
            .computeIfAbsent(
                HexFormat.of().formatHex(name.getBytes(UTF_8)), unused -> new ArrayList<>())
            .add(KEYS.get(n));
      }
    }
    List<byte[]> registers = new ArrayList<>();
    groups.forEach(
        (name, keys) -> {
          ReferenceGroups.Group group = reader.group(HexFormat.of().parseHex(name));
          List<String> others =
              keys.stream().filter(key -> !group.tokens().contains(reader.tokenOf(key))).toList();
          assertThat(group.tokens()).hasSize(keys.size() - others.size());
          if (!others.isEmpty()) {
            assertThat(group.registers())
                .containsExactly(new ReferenceReader(file).registersAfter(others));
            registers.addAll(group.registers());
          }
        });
    assertThat(registers).isNotEmpty();
    assertThat(reader.descriptors()).hasSizeGreaterThan(1);
    assertThat(reader.search(new byte[3])).isEmpty();
  }

  @ParameterizedTest
  @EnumSource(names = {"COUNT_MIN", "CONSERVATIVE_COUNT_MIN", "TOP_K"})
  void countsAreAlike(Specimen specimen) throws IOException {
    ReferenceReader reader = installed(specimen);
    FrequencySketch sketch = store.open(NAME, FrequencySketch.class);
    assertThat(KEYS).allMatch(key -> reader.estimate(key) == sketch.estimate(key));
    assertThat(reader.total())
        .isEqualTo(sketch.total())
        .isEqualTo(LongStream.range(0, Golden.KEYS).map(Specimen::weight).sum());
  }

  @Test
  void theTopKeysAreAlike() throws IOException {
    assertThat(installed(Specimen.TOP_K).top())
        .isEqualTo(store.open(NAME, TopK.class).top().stream().map(TopK.Entry::text).toList())
        .isEqualTo(KEYS.subList(0, 5));
  }

  @Test
  void eachSliceHasTheRegistersOfItsKeys() {
    ReferenceReader reader = new ReferenceReader(Golden.bytes(Specimen.SLIDING_HLL));
    ReferenceSlices slices = new ReferenceSlices(reader);
    assertThat(slices.ticksAt(NOW).mapToObj(slices::registersOf))
        .containsExactly(
            reader.registersAfter(List.of()),
            reader.registersAfter(KEYS.subList(0, Golden.KEYS / 2)),
            reader.registersAfter(KEYS.subList(Golden.KEYS / 2, Golden.KEYS)));
  }

  /** The times reach past the end of both slices that have keys. */
  @ParameterizedTest
  @EnumSource(names = {"SLIDING_COUNT_MIN", "SLIDING_TOP_K"})
  void slidingCountsAndTopKeysAreAlike(Specimen specimen) throws IOException {
    ReferenceSlices reader = new ReferenceSlices(installed(specimen));
    for (String key : KEYS.subList(Golden.KEYS / 2, Golden.KEYS)) {
      assertThat(reader.estimateFromSums(key, NOW)).hasValue(reader.estimate(key, NOW));
    }
    for (int age : List.of(0, 2, 3)) {
      Instant time = NOW.plus(Specimen.GENERATION.multipliedBy(age));
      try (SketchStore then = SketchStore.builder(directory).clock(() -> time).open()) {
        FrequencySketch sketch = then.open(NAME, FrequencySketch.class);
        assertThat(KEYS).allMatch(key -> reader.estimate(key, time) == sketch.estimate(key));
        if (sketch instanceof SlidingTopK topK) {
          assertThat(reader.top(time))
              .isEqualTo(topK.top().stream().map(TopK.Entry::text).toList())
              .hasSize(age < 3 ? 5 : 0);
        }
      }
    }
  }

  @Test
  void aRingHasTheSlotsOfItsNodesAndRoutesAlike() throws IOException {
    ReferenceReader reader = installed(Specimen.RING);
    HashRing ring = store.open(NAME, HashRing.class);
    byte[] file = Golden.bytes(Specimen.RING);
    assertThat(reader.parameter(4)).isEqualTo(xxh3(file, HEADER, file.length));
    assertThat(reader.nodes()).containsExactlyEntriesOf(ring.spec().weights());
    assertThat(LongStream.range(0, reader.parameter(2)).map(i -> reader.word(HEADER + 8 * i)))
        .isEqualTo(reader.slotsOfNodes());
    assertThat(KEYS).allMatch(key -> reader.nodesFor(key, 3).equals(ring.nodesFor(key, 3)));
  }

  @Test
  void aSnapshotIsItsImageBetweenAHeaderAndAChecksum() {
    byte[] snapshot = Golden.resource(Golden.SNAPSHOT);
    byte[] image = Golden.bytes(Specimen.SCALABLE_BLOOM);
    int end = 32 + image.length;
    assertThat(snapshot).startsWith("SKETCHSN".getBytes(US_ASCII)).hasSize(end + 8);
    assertThat(LongStream.of(8, 16, 24, end).map(new ReferenceReader(snapshot)::word))
        .containsExactly(1L, (long) image.length, xxh3(snapshot, 0, 24), xxh3(snapshot, 32, end));
    assertThat(Arrays.copyOfRange(snapshot, 32, end)).isEqualTo(image);
  }

  @Test
  void namesBecomeThePathsThatThePageGives() throws IOException {
    List.of("Visitors:7", ".a.é", "x".repeat(240), "y".repeat(241)).forEach(store::hyperLogLog);
    assertThat(filesIn(directory).stream().map(file -> directory.relativize(file).toString()))
        .containsExactlyInAnyOrder(
            "%56isitors%3a7.sketch",
            "%2ea.%c3%a9.sketch", "x".repeat(240) + ".sketch", "y".repeat(240) + ".more/y.sketch");
  }

  private ReferenceReader installed(Specimen specimen) throws IOException {
    return new ReferenceReader(Files.readAllBytes(Golden.install(specimen, directory)));
  }
}
