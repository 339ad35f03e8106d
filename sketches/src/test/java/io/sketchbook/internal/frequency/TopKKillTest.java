package io.sketchbook.internal.frequency;

import static org.assertj.core.api.Assertions.assertThat;

import io.sketchbook.SketchStore;
import io.sketchbook.TopK;
import io.sketchbook.support.StoreFixture;
import io.sketchbook.testkit.ChildJvm;
import io.sketchbook.testkit.ChildJvms;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Processes that do little but evict long keys are paused and killed. */
@Tag("slow")
class TopKKillTest extends StoreFixture {
  private static final int K = 16;
  private static final List<String> KEYS =
      IntStream.range(0, 400).mapToObj(i -> (1000 + i + ",").repeat(400 + i)).toList();

  @Test
  void noKeyIsTornOrListedTwiceAndNoAddIsLost() throws Exception {
    TopK top = store.topK("top", K);
    long[] counted = new long[KEYS.size()];
    try (ChildJvms children = new ChildJvms()) {
      List<ChildJvm> writers = new ArrayList<>();
      for (int i = 0; i < 4; i++) {
        writers.add(children.start(Churner.class, directory));
      }
      ChildJvm.go(writers);
      for (ChildJvm writer : writers) {
        writer.signal("STOP");
        assertWhole(top);
        writer.signal("CONT");
        long returned = 0;
        for (int i = 0; i < 10; i++) {
          returned = Long.parseLong(writer.readLine());
          assertWhole(top);
        }
        writer.kill();
        LongStream.rangeClosed(1, returned).forEach(n -> counted[(int) (n % KEYS.size())] += n);
      }
    }
    assertWhole(top);
    for (int key = 0; key < KEYS.size(); key++) {
      assertThat(top.estimate(KEYS.get(key))).isGreaterThanOrEqualTo(counted[key]);
    }
    KEYS.subList(0, K).forEach(key -> top.add(key, 1L << 60));
    assertThat(top.top()).extracting(TopK.Entry::text).hasSameElementsAs(KEYS.subList(0, K));
  }

  private static void assertWhole(TopK top) {
    assertThat(top.top().stream().map(entry -> KEYS.indexOf(entry.text())))
        .doesNotContain(-1)
        .doesNotHaveDuplicates();
  }

  /** Gives each key in turn more weight than any before, and now and then prints how far it is. */
  static final class Churner {
    private Churner() {}

    public static void main(String[] args) throws IOException {
      TopK top = SketchStore.open(Path.of(args[0])).topK("top", K);
      ChildJvm.awaitGo();
      for (long n = 1; !System.out.checkError(); n++) {
        top.add(KEYS.get((int) (n % KEYS.size())), n);
        if (n % 100 == 0) {
          System.out.println(n);
        }
      }
    }
  }
}
