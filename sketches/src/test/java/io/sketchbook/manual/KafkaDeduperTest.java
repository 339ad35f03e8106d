package io.sketchbook.manual;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import examples.KafkaDeduper;
import io.sketchbook.MembershipFilter;
import io.sketchbook.SketchStore;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.CommitFailedException;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the Kafka example on Kafka's mock clients and a real store. */
@Tag("slow")
class KafkaDeduperTest {
  /** Its three polls are "aab xyx", "cad zy" and "bce". */
  private static final String[] INPUT = {"aabcadbce", "xyxzy"};

  private static final String KEYS = "abcdexyz";

  @TempDir Path dir;
  private SketchStore store;
  private MembershipFilter seen;
  private MockTopics topics = new MockTopics(INPUT);

  @BeforeEach
  void openStore() {
    store = SketchStore.open(dir.resolve("store"));
    seen = store.bloom("seen", 100, 1e-9);
  }

  @AfterEach
  void closeStore() {
    store.close();
  }

  @Test
  void repeatsAreDroppedWithinAPollAndBetweenPolls() {
    forward();
    assertThat(output()).isEqualTo(KEYS);
  }

  @Test
  void recordsWithoutAKeyAreAllForwarded() {
    topics = new MockTopics("-a--a");
    forward();
    assertThat(output()).isEqualTo("---a");
  }

  @Test
  void aCrashAtAnyStepLosesNothingAndRepeatsKeysOnlyIfItFollowsACommit() {
    List<String> steps = new ArrayList<>();
    forward(steps::add);
    List<String> afterCommits = new ArrayList<>();
    for (int i = 0; i < steps.size(); i++) {
      topics = new MockTopics(INPUT);
      seen = store.bloom("seen-" + i, 100, 1e-9);
      Consumer<String> crash = failAt("", i, new Crash());
      assertThatThrownBy(() -> forward(crash)).isInstanceOf(Crash.class);
      forward();
      if (steps.get(i).equals("after commitTransaction")) {
        afterCommits.add(output());
      } else {
        assertThat(output()).as("a crash at step %d, %s", i, steps.get(i)).isEqualTo(KEYS);
      }
    }
    // Each key of that poll that comes again in a later one is forwarded once more.
    assertThat(afterCommits).containsExactly("aabbcdexyyz", "abccdexyz", KEYS);
  }

  @Test
  void addingAfterEachSendLosesEveryUncommittedRecord() {
    Consumer<String> crash = failAt("before commitTransaction", 0, new Crash());
    assertThatThrownBy(() -> queryActAdd(crash)).isInstanceOf(Crash.class);
    queryActAdd(step -> {});
    assertThat(output()).isEqualTo("cdez");
  }

  @Test
  void aPollThatARebalanceAbortsIsForwardedAgain() {
    forward(failAt("before sendOffsetsToTransaction", 1, new CommitFailedException()));
    assertThat(output()).isEqualTo(KEYS);
  }

  @Test
  void aSnapshotOlderThanTheOffsetsRepeatsTheKeysThatItLacks() {
    Path snapshot = dir.resolve("snapshot");
    forwardOnePollAndStop();
    store.snapshot("seen", snapshot);
    forwardOnePollAndStop();
    try (SketchStore newHost = SketchStore.open(dir.resolve("new-host"))) {
      newHost.restore("seen", snapshot);
      seen = newHost.open("seen", MembershipFilter.class);
      forward();
    }
    assertThat(output()).isEqualTo("abccdexyz");
  }

  @Test
  void aFilterNewerThanTheOffsetsCostsNothingWhileTheOutputIsWhole() {
    forward();
    topics.rewind();
    forward();
    assertThat(output()).isEqualTo(KEYS);
  }

  @Test
  void aFilterNewerThanTheOutputLosesWhatTheOutputLacks() {
    forwardOnePollAndStop();
    topics = new MockTopics(INPUT);
    forward();
    assertThat(output()).isEqualTo("cdez");
  }

  private void forward() {
    forward(step -> {});
  }

  private void forward(Consumer<String> steps) {
    topics.run(
        (consumer, producer) ->
            KafkaDeduper.forwardOnePoll(consumer, watched(producer, steps), "output", seen));
  }

  private void forwardOnePollAndStop() {
    Consumer<String> stop = failAt("before beginTransaction", 1, new Crash());
    assertThatThrownBy(() -> forward(stop)).isInstanceOf(Crash.class);
  }

  /** The loop that the manual warns of. */
  private void queryActAdd(Consumer<String> steps) {
    topics.run(
        (consumer, unwatched) -> {
          var producer = watched(unwatched, steps);
          var records = consumer.poll(Duration.ZERO);
          producer.beginTransaction();
          for (var record : records) {
            if (!seen.mightContain(record.key())) {
              var unused = producer.send(new ProducerRecord<>("output", record.value()));
              seen.add(record.key());
            }
          }
          producer.sendOffsetsToTransaction(records.nextOffsets(), consumer.groupMetadata());
          producer.commitTransaction();
        });
  }

  private String output() {
    return String.join("", topics.output().stream().sorted().toList());
  }

  /** Lets that many steps whose names have the prefix pass, and fails the next. */
  private static Consumer<String> failAt(String prefix, int passing, RuntimeException failure) {
    int[] met = {0};
    return step -> {
      if (step.startsWith(prefix) && met[0]++ == passing) {
        throw failure;
      }
    };
  }

  /** Reports a step before and after each call to the producer. */
  @SuppressWarnings("unchecked")
  private static <K, V> Producer<K, V> watched(Producer<K, V> producer, Consumer<String> steps) {
    return (Producer<K, V>)
        Proxy.newProxyInstance(
            Producer.class.getClassLoader(),
            new Class<?>[] {Producer.class},
            (proxy, method, arguments) -> {
              steps.accept("before " + method.getName());
              Object result = method.invoke(producer, arguments);
              steps.accept("after " + method.getName());
              return result;
            });
  }

  private static final class Crash extends RuntimeException {
    private static final long serialVersionUID = 1;
  }
}
