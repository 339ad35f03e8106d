package io.sketchbook.support;

import static org.assertj.core.api.Assertions.assertThat;

import io.sketchbook.FingerprintSet;
import io.sketchbook.FingerprintSetSpec;
import io.sketchbook.SketchStore;
import io.sketchbook.format.internal.FingerprintLayout;
import io.sketchbook.internal.file.SketchNames;
import io.sketchbook.offheap.FileErrors;
import io.sketchbook.offheap.WordFile;
import io.sketchbook.offheap.Words;
import java.nio.file.Path;
import java.util.stream.LongStream;

/**
 * A fingerprint set whose next add starts a rebuild in the background. It got the keys from 0 to
 * {@link #END}, and lost those below {@link #REMOVED} again.
 */
public final class DueSet {
  public static final long REMOVED = 1000;
  public static final long END = 47_000;
  public static final long BYTES = 528_384;

  private DueSet() {}

  public static void create(Path directory, String name) {
    try (SketchStore store = SketchStore.open(directory)) {
      FingerprintSet set = store.openOrCreate(name, FingerprintSetSpec.of().withMaxSize(BYTES));
      Keys.add(set, 0, END);
      LongStream.range(0, REMOVED).forEach(set::remove);
    }
    try (SketchStore store = SketchStore.open(directory)) {
      store.fingerprintSet(name).setMaxSize(Long.MAX_VALUE);
    }
    forgetBuilders(directory.resolve(SketchNames.toPath(name)));
  }

  /** Requires all keys up to an end, except for the removed ones. */
  public static void assertWhole(FingerprintSet set, long end) {
    assertHolds(set, REMOVED, end);
  }

  /** Requires the keys of a range, and none of those from 0 up to it. */
  public static void assertHolds(FingerprintSet set, long from, long to) {
    assertThat(Keys.found(set, 0, from)).as("removed keys that are found").isZero();
    assertThat(Keys.found(set, from, to)).as("keys that are found").isEqualTo(to - from);
  }

  /** One add by a new store must leave a grown set in one file. */
  public static void assertTheNextWriterFinishes(Path directory, String name, long end) {
    Path file = directory.resolve(SketchNames.toPath(name));
    forgetBuilders(file);
    try (SketchStore next = SketchStore.open(directory)) {
      assertThat(next.fingerprintSet(name).add(-1)).isTrue();
    }
    assertThat(FileErrors.call("list", directory, () -> StoreFixture.filesIn(directory)))
        .containsExactly(file);
    try (SketchStore reader = SketchStore.openReadOnly(directory)) {
      FingerprintSet set = reader.open(name, FingerprintSet.class);
      assertThat(set.sizeInBytes()).isGreaterThan(BYTES);
      assertThat(Keys.found(set, 2 * REMOVED, end)).isEqualTo(end - 2 * REMOVED);
      assertThat(Keys.found(set, 0, REMOVED)).isZero();
    }
  }

  /** Spares a test the quarter of a second in which nobody follows the last builder. */
  private static void forgetBuilders(Path file) {
    FileErrors.run(
        "edit",
        file,
        () -> {
          try (WordFile opened = WordFile.open(file, true);
              Words page = opened.map(0, FingerprintLayout.SLOTS_OFFSET)) {
            page.setPlain(FingerprintLayout.BUILDER_OFFSET, 0);
          }
        });
  }
}
