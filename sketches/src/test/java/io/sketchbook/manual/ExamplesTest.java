package io.sketchbook.manual;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.withinPercentage;

import examples.Crawler;
import examples.HotKeys;
import examples.RateLimiter;
import examples.TableFilters;
import examples.UniqueVisitors;
import io.sketchbook.MembershipFilter;
import io.sketchbook.SketchStore;
import io.sketchbook.SlidingCountMin;
import io.sketchbook.offheap.IoConsumer;
import io.sketchbook.testkit.ChildJvm;
import io.sketchbook.testkit.ChildJvms;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the programs in {@code docs/examples}. */
@Tag("slow")
class ExamplesTest {
  private static final List<String> URLS =
      IntStream.range(0, 500).mapToObj(i -> "https://example.com/" + i).toList();

  @TempDir Path store;

  @Test
  void crawlersThatAddFirstFetchEachPageOnce() throws Exception {
    assertThat(crawlInTwoProcesses(store, "--at-most-once"))
        .containsExactlyInAnyOrderElementsOf(URLS);
  }

  @Test
  void crawlersThatAddLastFetchEveryPageThatIsNew() throws Exception {
    try (SketchStore earlier = SketchStore.open(store)) {
      earlier.scalableBloom("crawler/seen", 100_000, 1e-6).add(URLS.get(0));
    }
    assertThat(crawlInTwoProcesses(store)).hasSameElementsAs(URLS.subList(1, URLS.size()));
  }

  @Test
  void onlyTheCrawlerThatAddsLastMakesUpForAFailedFetch() {
    Consumer<String> failing =
        url -> {
          throw new IllegalStateException("timed out");
        };
    List<String> fetched = new ArrayList<>();
    try (SketchStore opened = SketchStore.open(store)) {
      MembershipFilter seen = opened.bloom("seen", 100, 1e-6);
      assertThatIllegalStateException().isThrownBy(() -> Crawler.atLeastOnce(seen, "a", failing));
      assertThatIllegalStateException().isThrownBy(() -> Crawler.atMostOnce(seen, "b", failing));
      for (int again = 0; again < 2; again++) {
        Crawler.atLeastOnce(seen, "a", fetched::add);
        Crawler.atMostOnce(seen, "b", fetched::add);
      }
    }
    assertThat(fetched).containsExactly("a");
  }

  @Test
  void aLookupReadsOneTable() throws IOException {
    assertLookups(outputOf(TableFilters::main, store.toString(), "20"), 19);
  }

  @Test
  @Tag("stress")
  void aLookupReadsOneTableOf5000() throws IOException {
    assertLookups(outputOf(TableFilters::main, store.toString()), 4999);
  }

  @Test
  void theWeekCountsEachVisitorOnceAndOlderDaysAreDropped() throws IOException {
    List<String> lines = outputOf(UniqueVisitors::main, store.toString());
    assertThat(lines)
        .map(line -> line.split(": ", -1)[0])
        .containsExactly(
            "today /page/1000", "week /page/1", "week /page/2", "week /page/3", "all pages");
    long[] truths = {10, 22_000, 11_000, 7_333, 22_000};
    for (int i = 0; i < truths.length; i++) {
      // Three standard errors.
      assertThat(Long.parseLong(lines.get(i).split(": ", -1)[1]))
          .isCloseTo(truths[i], withinPercentage(1.8));
    }
    try (SketchStore days = SketchStore.open(store)) {
      assertThat(days.names()).hasSize(7).first().isEqualTo("visitors/2026-01-07");
    }
  }

  @Test
  void theHottestProductsComeInOrder() throws IOException {
    assertThat(outputOf(HotKeys::main, store.toString()))
        .map(line -> line.replaceAll(": \\d+ of 200000", ""))
        .containsExactly("product-1", "product-2", "product-3", "product-4", "product-5");
  }

  @Test
  void twoProcessesShareOneRateLimit() throws Exception {
    List<String> requests = new ArrayList<>(Collections.nCopies(80, "10.0.0.7"));
    requests.add("10.0.0.8");
    List<String> verdicts = inTwoProcesses(RateLimiter.class, requests, store, 100);
    // Racing requests may count each other, so the last one within the limit may be refused too.
    assertThat(Collections.frequency(verdicts, "allowed 10.0.0.7")).isBetween(99, 100);
    assertThat(verdicts).hasSize(162).filteredOn("allowed 10.0.0.8"::equals).hasSize(2);
  }

  @Test
  void aLimiterThatIsSizedForItsRequestsAdmitsTheNewAddressesThatTheUsualSizeRefuses() {
    int requestsPerSecond = 100_000;
    Instant[] now = {Instant.parse("2026-01-05T00:00:00Z")};
    try (SketchStore timed = SketchStore.builder(store).clock(() -> now[0]).open()) {
      SlidingCountMin sized = timed.openOrCreate("sized", RateLimiter.specFor(requestsPerSecond));
      SlidingCountMin usual = timed.slidingCountMin("usual", 1e-4, 0.01, Duration.ofMinutes(1));
      // A window and a slice of traffic, from addresses that make 10 requests each.
      long address = 0;
      for (int second = 0; second < 66; second++) {
        now[0] = now[0].plusSeconds(second == 0 ? 0 : 1);
        for (int i = 0; i < requestsPerSecond / 10; i++, address++) {
          sized.add(address, 10);
          usual.add(address, 10);
        }
      }
      assertThat(sized.total()).isEqualTo(66L * requestsPerSecond);
      assertThat(refusedOf1000NewAddresses(usual)).isGreaterThan(990);
      assertThat(refusedOf1000NewAddresses(sized)).isZero();
      timed.delete("sized"); // Closing would write all of its 158 MB to the disk.
    }
  }

  private static long refusedOf1000NewAddresses(SlidingCountMin requests) {
    return IntStream.range(0, 1000).filter(i -> !RateLimiter.allows(requests, "new-" + i)).count();
  }

  private static void assertLookups(List<String> lines, int lastTable) {
    assertThat(lines)
        .containsExactly(
            "order-42 may be in [0.table]",
            "order-" + lastTable + "999 may be in [" + lastTable + ".table]",
            "order-none may be in []");
  }

  private static List<String> crawlInTwoProcesses(Object... arguments) throws Exception {
    return inTwoProcesses(Crawler.class, URLS, arguments).stream()
        .map(line -> line.substring("fetched ".length()))
        .toList();
  }

  /** Gives two runs of a program the same input, and returns the lines that both print. */
  private static List<String> inTwoProcesses(
      Class<?> program, List<String> input, Object... arguments) throws Exception {
    List<String> output = new ArrayList<>();
    try (ChildJvms children = new ChildJvms()) {
      List<ChildJvm> runs =
          List.of(children.start(program, arguments), children.start(program, arguments));
      for (ChildJvm run : runs) {
        run.send(String.join("\n", input));
        run.process().getOutputStream().close();
      }
      for (ChildJvm run : runs) {
        output.addAll(run.finish());
      }
    }
    return output;
  }

  private static List<String> outputOf(IoConsumer<String[]> main, String... arguments)
      throws IOException {
    PrintStream original = System.out;
    ByteArrayOutputStream output = new ByteArrayOutputStream();
    System.setOut(new PrintStream(output, true, UTF_8));
    try {
      main.accept(arguments);
    } finally {
      System.setOut(original);
    }
    return output.toString(UTF_8).lines().toList();
  }
}
