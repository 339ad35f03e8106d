package io.sketchbook.manual;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.withinPercentage;

import examples.Crawler;
import examples.HotKeys;
import examples.TableFilters;
import examples.UniqueVisitors;
import io.sketchbook.MembershipFilter;
import io.sketchbook.SketchStore;
import io.sketchbook.testkit.ChildJvm;
import io.sketchbook.testkit.ChildJvms;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.ArrayList;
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
  void aLookupReadsOneTable() {
    assertLookups(outputOf(TableFilters::main, store.toString(), "20"), 19);
  }

  @Test
  @Tag("stress")
  void aLookupReadsOneTableOf5000() {
    assertLookups(outputOf(TableFilters::main, store.toString()), 4999);
  }

  @Test
  void theWeekCountsEachVisitorOnceAndOlderDaysAreDropped() {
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
  void theHottestProductsComeInOrder() {
    assertThat(outputOf(HotKeys::main, store.toString()))
        .map(line -> line.replaceAll(": \\d+ of 200000", ""))
        .containsExactly("product-1", "product-2", "product-3", "product-4", "product-5");
  }

  private static void assertLookups(List<String> lines, int lastTable) {
    assertThat(lines)
        .containsExactly(
            "order-42 may be in [tables/0]",
            "order-" + lastTable + "999 may be in [tables/" + lastTable + "]",
            "order-none may be in []");
  }

  private static List<String> crawlInTwoProcesses(Object... arguments) throws Exception {
    List<String> fetched = new ArrayList<>();
    try (ChildJvms children = new ChildJvms()) {
      List<ChildJvm> crawlers =
          List.of(
              children.start(Crawler.class, arguments), children.start(Crawler.class, arguments));
      for (ChildJvm crawler : crawlers) {
        crawler.send(String.join("\n", URLS));
        crawler.process().getOutputStream().close();
      }
      for (ChildJvm crawler : crawlers) {
        crawler.finish().forEach(line -> fetched.add(line.substring("fetched ".length())));
      }
    }
    return fetched;
  }

  private static List<String> outputOf(Consumer<String[]> main, String... arguments) {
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
