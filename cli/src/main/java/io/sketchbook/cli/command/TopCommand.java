package io.sketchbook.cli.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.sketchbook.DistinctCounts;
import io.sketchbook.KeyCount;
import io.sketchbook.KeyForm;
import io.sketchbook.KeyedHyperLogLog;
import io.sketchbook.Sketch;
import io.sketchbook.SketchStore;
import io.sketchbook.SlidingTopK;
import io.sketchbook.TopK;
import io.sketchbook.cli.console.Display;
import io.sketchbook.cli.console.Progress;
import io.sketchbook.cli.console.Terminal;
import io.sketchbook.cli.option.GroupFormOption;
import io.sketchbook.cli.option.KeyFormOption;
import io.sketchbook.cli.option.PrefixOption;
import io.sketchbook.cli.option.RepeatOptions;
import io.sketchbook.cli.option.SpanOption;
import io.sketchbook.cli.report.LabelledKeyPrinter;
import io.sketchbook.cli.report.Ranking;
import io.sketchbook.cli.report.ReportFormat;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "top",
    description = {
      "Print count<TAB>key for the most frequent keys of top-k sketches.",
      "Of keyed-hll sketches, print the groups with the most distinct keys. Several sketches are read as one. A terminal gets bars."
    },
    footer = {
      "  sketchbook top pages -n 10",
      "  sketchbook top trending --last 5m --follow",
      "  sketchbook top --prefix pages/12:0 --json"
    })
final class TopCommand extends Subcommand {
  private static final int DEFAULT_GROUPS = 100;

  @Parameters(paramLabel = "NAME", description = "The sketches.")
  private List<String> names = new ArrayList<>();

  @Mixin private PrefixOption prefix;

  @Option(
      names = {"-n", "--limit"},
      paramLabel = "N",
      description = "Print at most N keys. Default: k, or 100 groups.")
  private @Nullable Integer limit;

  @Mixin private SpanOption last;

  @Option(
      names = {"-f", "--follow"},
      description =
          "Rank again and again. A terminal is redrawn; with --json each report is a line.")
  private boolean follow;

  @Mixin private RepeatOptions repeats;
  @Mixin private KeyFormOption keys;
  @Mixin private GroupFormOption groups;
  @Mixin private ReportFormat format;

  @Override
  public Integer call() throws IOException {
    if (limit != null && limit < 1) {
      throw new IllegalArgumentException("--limit is " + limit + ", but must be at least 1");
    }
    if (repeats.isGiven() && !follow) {
      throw new IllegalArgumentException("--interval and --count need --follow");
    }
    LabelledKeyPrinter lines = new LabelledKeyPrinter(console().newSink());
    if (follow) {
      repeats.repeat(() -> show(rank(), lines));
    } else {
      show(rank(), lines);
    }
    return ExitStatus.SUCCESS;
  }

  private void show(Ranking ranking, LabelledKeyPrinter lines) throws IOException {
    if (format.isJson()) {
      console().print(format.renderAll(ranking.rows(), List.of()));
      return;
    }
    Terminal terminal = outputTerminal().orElse(null);
    if (terminal == null) {
      ranking.print(lines);
      if (follow) {
        console().print("\n");
      }
    } else if (follow) {
      console().print(Terminal.redrawn(ranking.screenful(terminal)));
    } else {
      console().print(ranking.chart(terminal).map(line -> line + "\n").collect(joining()));
    }
  }

  /** Opens the sketches anew, so that {@code --follow} finds those that join the prefix. */
  private Ranking rank() {
    try (SketchStore store = openStoreReadOnly()) {
      List<String> chosen = prefix.selectAtLeastOne(store, names);
      Sketch first = store.open(chosen.get(0), Sketch.class);
      Optional<Duration> span = last.spanFor(first);
      if (first instanceof SlidingTopK sliding && chosen.size() == 1) {
        return rankLatest(sliding, span.orElseThrow());
      }
      String remedy = "top needs top-k sketches, keyed-hll sketches, or one sliding-top-k alone";
      return ranking(
          first.name() + (chosen.size() == 1 ? "" : " and " + (chosen.size() - 1) + " more"),
          first instanceof KeyedHyperLogLog
              ? rankGroups(openAll(store, chosen, KeyedHyperLogLog.class, remedy))
              : rankKeys(openAll(store, chosen, TopK.class, remedy)));
    }
  }

  private Ranking rankLatest(SlidingTopK sketch, Duration span) {
    lostAddsWarning().check(sketch);
    groups.requireAbsentFor(sketch);
    keys.formFor(sketch);
    String title =
        "%s: %s in the last %s"
            .formatted(sketch.name(), Display.value(sketch.total(span)), Display.value(span));
    return ranking(title, sketch.top(span));
  }

  private List<TopK.Entry> rankKeys(List<TopK> sketches) {
    groups.requireAbsentFor(sketches.get(0));
    sketches.forEach(keys::formFor);
    return TopK.topOf(sketches);
  }

  private List<KeyCount> rankGroups(List<KeyedHyperLogLog> sketches) {
    keys.requireAbsentFor(sketches.get(0));
    sketches.forEach(groups::formFor);
    DistinctCounts union = DistinctCounts.unionOf(sketches);
    int n = limit == null ? DEFAULT_GROUPS : limit;
    return follow ? union.top(n) : Progress.compute(console(), "ranking", () -> union.top(n));
  }

  private Ranking ranking(String title, List<? extends KeyCount> entries) {
    Ranking ranking = new Ranking(title);
    entries.stream()
        .limit(limit == null ? Long.MAX_VALUE : limit)
        .forEach(entry -> ranking.add(entry.count(), spelling(entry)));
    return ranking;
  }

  private byte[] spelling(KeyCount entry) {
    byte[] key = entry.key();
    boolean isLong = keys.form() == KeyForm.LONG || groups.form() == KeyForm.LONG;
    if (isLong && key.length == Long.BYTES) {
      return Long.toString(ByteBuffer.wrap(key).order(ByteOrder.LITTLE_ENDIAN).getLong())
          .getBytes(UTF_8);
    }
    return key;
  }
}
