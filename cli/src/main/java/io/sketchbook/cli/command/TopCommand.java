package io.sketchbook.cli.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sketchbook.DistinctCounts;
import io.sketchbook.KeyCount;
import io.sketchbook.KeyForm;
import io.sketchbook.KeyedHyperLogLog;
import io.sketchbook.Sketch;
import io.sketchbook.SketchStore;
import io.sketchbook.TopK;
import io.sketchbook.cli.console.Display;
import io.sketchbook.cli.console.Progress;
import io.sketchbook.cli.console.Terminal;
import io.sketchbook.cli.option.GroupFormOption;
import io.sketchbook.cli.option.KeyFormOption;
import io.sketchbook.cli.option.PrefixOption;
import io.sketchbook.cli.report.LabelledKeyPrinter;
import io.sketchbook.cli.report.Report;
import io.sketchbook.cli.report.ReportFormat;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.HexFormat;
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
    footer = {"  sketchbook top pages -n 10", "  sketchbook top --prefix pages/12:0 --json"})
final class TopCommand extends Subcommand {
  private static final int MAX_BAR_WIDTH = 30;
  private static final int DEFAULT_GROUPS = 100;

  @Parameters(paramLabel = "NAME", description = "The sketches.")
  private List<String> names = new ArrayList<>();

  @Mixin private PrefixOption prefix;

  @Option(
      names = {"-n", "--limit"},
      paramLabel = "N",
      description = "Print at most N keys. Default: k, or 100 groups.")
  private @Nullable Integer limit;

  @Mixin private KeyFormOption keys;
  @Mixin private GroupFormOption groups;
  @Mixin private ReportFormat format;

  @Override
  public Integer call() throws IOException {
    if (limit != null && limit < 1) {
      throw new IllegalArgumentException("--limit is " + limit + ", but must be at least 1");
    }
    List<? extends KeyCount> entries = rank();
    if (format.isJson()) {
      console().print(format.renderAll(entries.stream().map(this::row).toList(), List.of()));
      return ExitStatus.SUCCESS;
    }
    Optional<Terminal> terminal = console().terminal(Terminal.Stream.OUT);
    if (terminal.isPresent()) {
      console().print(chart(entries, Math.min(MAX_BAR_WIDTH, terminal.get().columns() / 4)));
    } else {
      LabelledKeyPrinter lines = new LabelledKeyPrinter(console().newSink());
      for (KeyCount entry : entries) {
        byte[] key = spelling(entry);
        lines.add(Long.toString(entry.count()), key, 0, key.length);
      }
      lines.flush();
    }
    return ExitStatus.SUCCESS;
  }

  private List<? extends KeyCount> rank() {
    try (SketchStore store = openStoreReadOnly()) {
      List<String> chosen = prefix.selectAtLeastOne(store, names);
      String remedy = "top needs top-k sketches, or else keyed-hll sketches";
      return store.open(chosen.get(0), Sketch.class) instanceof KeyedHyperLogLog
          ? rankGroups(openAll(store, chosen, KeyedHyperLogLog.class, remedy))
          : rankKeys(openAll(store, chosen, TopK.class, remedy));
    }
  }

  private List<TopK.Entry> rankKeys(List<TopK> sketches) {
    groups.requireAbsentFor(sketches.get(0));
    sketches.forEach(keys::formFor);
    return TopK.topOf(sketches).stream().limit(limit == null ? Long.MAX_VALUE : limit).toList();
  }

  private List<KeyCount> rankGroups(List<KeyedHyperLogLog> sketches) {
    keys.requireAbsentFor(sketches.get(0));
    sketches.forEach(groups::formFor);
    DistinctCounts union = DistinctCounts.unionOf(sketches);
    int n = limit == null ? DEFAULT_GROUPS : limit;
    return Progress.compute(console(), "ranking", () -> union.top(n));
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

  private Report row(KeyCount entry) {
    byte[] key = spelling(entry);
    Report row = new Report().put("count", entry.count()).put("key", new String(key, UTF_8));
    return Display.isUtf8(key) ? row : row.put("hex", HexFormat.of().formatHex(key));
  }

  private String chart(List<? extends KeyCount> entries, int barWidth) {
    StringBuilder chart = new StringBuilder();
    for (KeyCount entry : entries) {
      long most = entries.get(0).count();
      String count = Display.value(entry.count());
      chart.append(" ".repeat(Display.value(most).length() - count.length())).append(count);
      chart.append(' ').append(Terminal.bar((double) entry.count() / most, barWidth));
      chart.append(' ').append(Display.printable(spelling(entry))).append('\n');
    }
    return chart.toString();
  }
}
