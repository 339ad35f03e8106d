package io.sketchbook.fileformat;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.sketchbook.DistinctCounts;
import io.sketchbook.Key;
import io.sketchbook.KeyBatch;
import io.sketchbook.KeyedHyperLogLog;
import io.sketchbook.format.SketchFormatException;
import io.sketchbook.support.Golden;
import io.sketchbook.support.Snapshots;
import io.sketchbook.support.Specimen;
import io.sketchbook.support.StoreFixture;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.util.List;
import java.util.function.LongUnaryOperator;
import java.util.stream.LongStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Damages one link of the golden keyed HyperLogLog, and makes each call that must follow it. */
@Tag("slow")
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class DamagedLinksTest extends StoreFixture {
  private static final long PAST_THE_EXTENT = (3L << 27) - 8;
  private static final long PAST_THE_FILE = 200L << 27;

  private final byte[] file = Golden.bytes(Specimen.KEYED_HLL);
  private final ByteBuffer words = ByteBuffer.wrap(file).order(LITTLE_ENDIAN);
  private final ReferenceGroups reader = new ReferenceGroups(file);
  private final byte[] busy = Specimen.sharedGroup(0).getBytes(UTF_8);

  @ParameterizedTest
  @ValueSource(longs = {PAST_THE_EXTENT, PAST_THE_FILE})
  void anEntry(long link) throws IOException {
    change(reader.search(busy).orElseThrow().entry(), entry -> entry >>> 35 << 35 | link);
    assertEveryCallFails(busy);
  }

  /** A negative link stands for the node itself. */
  @ParameterizedTest
  @ValueSource(longs = {PAST_THE_EXTENT, PAST_THE_FILE, 0, -1})
  void aFork(long link) throws IOException {
    byte[] name =
        LongStream.range(0, Golden.MORE_GROUPS)
            .mapToObj(number -> new Key().add(number).toByteArray())
            .filter(each -> !reader.search(each).orElseThrow().forks().isEmpty())
            .findFirst()
            .orElseThrow();
    long offset = reader.search(name).orElseThrow().forks().get(0);
    change(offset, fork -> fork >>> 32 << 32 | (link < 0 ? reader.linkTo(offset) : link) / 8);
    assertEveryCallFails(name);
  }

  @ParameterizedTest
  @ValueSource(longs = {PAST_THE_EXTENT, PAST_THE_FILE})
  void aFirstBlock(long link) throws IOException {
    change(reader.group(busy).links().get(0), head -> (head & ((1 << 27) - 1)) | link << 27);
    assertEveryCallFails(busy);
  }

  /** The hint is wiped as well, since an add would skip the chain by it. */
  @ParameterizedTest
  @ValueSource(longs = {PAST_THE_EXTENT, PAST_THE_FILE, 1, -1})
  void aNextBlock(long link) throws IOException {
    long first = reader.group(busy).links().get(1);
    change(first - 8, hint -> 0);
    change(first, next -> (link < 0 ? reader.linkTo(first) : link) << 8 | (next & 255));
    assertEveryCallFails(busy);
  }

  @Test
  void aBlockOfGigabytes() throws IOException {
    long first = reader.group(busy).links().get(1);
    change(first - 8, hint -> 0);
    change(first, next -> (next & ~255) | 254);
    assertEveryCallFails(busy);
  }

  @ParameterizedTest
  @ValueSource(longs = {PAST_THE_EXTENT, PAST_THE_FILE})
  void aHintFailsAddsAndNoQuery(long link) throws IOException {
    change(reader.group(busy).links().get(1) - 8, hint -> link << 8 | (hint & 255));
    KeyedHyperLogLog sketch = install();
    assertThat(sketch.estimate(new Key().add(busy))).isGreaterThan(400);
    assertAllFail(adds(sketch, busy));
  }

  /** Adds would write into other groups, by the block's size class or by its link. */
  @ParameterizedTest
  @ValueSource(ints = {3, 8})
  void aHintThatStaysInTheFileIsFoundByVerify(int bit) throws IOException {
    change(reader.group(busy).links().get(1) - 8, hint -> hint ^ 1L << bit);
    install();
    assertAllFail(List.of(() -> store.verify(Specimen.NAME)));
  }

  /** A snapshot can read an entry just before it is filled, and the next one just after. */
  @Test
  void aRestoreLeavesNoGroupBehindAnEmptyEntry() throws IOException {
    long firstEntry = (reader.search(busy).orElseThrow().entry() & -64) + 8;
    assertThat(words.getLong((int) firstEntry + 8)).as("the next entry").isNotZero();
    change(firstEntry, entry -> 0);
    install();
    DistinctCounts copy =
        (DistinctCounts) Snapshots.restore(store, "copy", Snapshots.of(store, Specimen.NAME));
    copy.forEach(
        group -> assertThat(copy.estimate(new Key().add(group.key()))).isEqualTo(group.count()));
  }

  @ParameterizedTest
  @ValueSource(longs = {-1, 1L << 27, Long.MAX_VALUE})
  void aCursor(long cursor) throws IOException {
    List<Long> descriptors = reader.descriptors();
    change(descriptors.get(descriptors.size() - 1) + 64 + 256, old -> cursor);
    KeyedHyperLogLog sketch = install();
    assertAllFail(adds(sketch, new byte[3]));
    assertAllFail(List.of(() -> store.verify(Specimen.NAME)));
  }

  @Test
  void aCursorBeforeWordsThatAreInUse() throws IOException {
    List<Long> descriptors = reader.descriptors();
    change(descriptors.get(descriptors.size() - 1) + 64 + 256, old -> old / 2);
    install();
    assertAllFail(List.of(() -> store.verify(Specimen.NAME)));
  }

  private void assertEveryCallFails(byte[] name) throws IOException {
    KeyedHyperLogLog sketch = install();
    KeyedHyperLogLog sound = store.openOrCreate("sound", sketch.spec());
    adds(sound, name).forEach(call -> assertThatCode(call).doesNotThrowAnyException());
    assertAllFail(adds(sketch, name));
    assertAllFail(
        List.of(
            () -> sketch.estimate(new Key().add(name)),
            () -> sketch.top(1),
            sketch::totalBounds,
            () -> sketch.merge(sound),
            () -> sound.merge(sketch),
            () -> store.verify(Specimen.NAME),
            () -> Snapshots.of(store, Specimen.NAME)));
  }

  /** Each adds more keys than a first block holds. */
  private static List<ThrowingCallable> adds(KeyedHyperLogLog sketch, byte[] name) {
    KeyBatch groups = sketch.newBatch(16);
    KeyBatch keys = new KeyBatch(16);
    for (long key = 0; key < 16; key++) {
      groups.add(name);
      keys.add(key);
    }
    Key group = new Key().add(name);
    return List.of(
        () -> LongStream.range(0, 16).forEach(key -> sketch.add(group, new Key().add(key))),
        () -> sketch.addAll(groups, keys));
  }

  private void assertAllFail(List<ThrowingCallable> calls) {
    for (int i = 0; i < calls.size(); i++) {
      assertThat(catchThrowable(calls.get(i)))
          .as("what call %d throws", i)
          .isInstanceOf(SketchFormatException.class)
          .hasMessageContaining(fileOf(Specimen.NAME).toString());
    }
  }

  private void change(long offset, LongUnaryOperator edit) {
    words.putLong((int) offset, edit.applyAsLong(words.getLong((int) offset)));
  }

  private KeyedHyperLogLog install() throws IOException {
    Files.write(fileOf(Specimen.NAME), file);
    return store.open(Specimen.NAME, KeyedHyperLogLog.class);
  }
}
