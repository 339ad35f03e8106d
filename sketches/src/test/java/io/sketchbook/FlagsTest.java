package io.sketchbook;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.sketchbook.support.StoreFixture;
import io.sketchbook.testkit.ChildJvm;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class FlagsTest extends StoreFixture {
  @Test
  void aUserWhoPassesNoAgronaBufferNeedsNoFlagForOne() throws Exception {
    try (ChildJvm user = ChildJvm.start(ChildJvm.mapping(0), User.class, directory)) {
      assertThat(user.finish()).containsExactly("[key=5]", "node");
      assertThat(user.errors()).isEmpty();
    }
  }

  /** Uses every kind, with every form of key that the JDK has. */
  static final class User {
    private User() {}

    public static void main(String[] args) {
      byte[] array = "key".getBytes(UTF_8);
      ByteBuffer direct = ByteBuffer.allocateDirect(3).put(array).flip();
      try (SketchStore store = SketchStore.open(Path.of(args[0]))) {
        TopK top = store.topK("top", 1);
        KeyBatch batch = top.newBatch(2);
        batch.add("key");
        batch.add(direct);
        for (KeySetSketch set :
            List.of(
                store.bloom("bloom", 10, 0.01),
                store.scalableBloom("scalable", 2, 0.01),
                store.countingBloom("counting", 10, 0.01),
                store.expiringBloom("expiring", 10, 0.01, Duration.ofHours(1)),
                store.hyperLogLog("distinct"))) {
          set.add("key");
          set.add(42);
          set.add(array);
          set.add(direct);
          set.addAll(batch);
        }
        for (FrequencySketch counts : List.of(store.countMin("counts", 0.01, 0.01), top)) {
          counts.add("key");
          counts.add(array);
          counts.add(direct);
          counts.addAll(batch);
        }
        System.out.println(top.top());
        System.out.println(store.hashRing("ring", List.of("node")).nodeFor(direct));
      }
    }
  }
}
