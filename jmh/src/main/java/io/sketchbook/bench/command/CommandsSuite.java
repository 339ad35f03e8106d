package io.sketchbook.bench.command;

import io.sketchbook.bench.command.Shell.Cost;
import io.sketchbook.bench.harness.Comparison;
import io.sketchbook.bench.harness.Experiment;
import io.sketchbook.bench.harness.Lab;
import io.sketchbook.bench.harness.Suite;
import io.sketchbook.bench.harness.Table;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Each command through {@code bin/sketchbook}, start-up included, on input in the page cache. */
public final class CommandsSuite implements Suite {
  private static final long LINES = 10_000_000;
  private static final String DEDUPE = "sketchbook dedupe seen urls";
  private static final String AWK = "awk '!s[$0]++' urls";
  private static final String SORT = "LC_ALL=C sort -u urls";

  /** In order, since each works on what the earlier ones left. */
  private static final String SESSION =
      """
      plan bloom --capacity 10M
      create bloom bloom --capacity 10M
      add bloom urls
      check bloom urls
      check bloom --absent one-key
      create counting-bloom counting --capacity 10M
      add counting urls
      remove counting urls
      create hll distinct
      add distinct urls
      count distinct
      create count-min frequencies
      add frequencies urls
      freq frequencies urls
      create top-k heavy
      add heavy urls
      top heavy
      create ring ring --nodes a,b,c,d,e,f,g,h
      route ring urls
      ring ring --add i
      merge merged bloom
      snapshot bloom bloom.snapshot
      restore restored bloom.snapshot
      verify restored
      replace merged restored
      info bloom
      list
      watch --count 1
      completion
      delete merged
      """;

  @Override
  public List<Comparison> comparisons(long maxKeys) {
    return List.of();
  }

  @Override
  public List<Experiment> experiments() {
    return List.of(
        new Experiment("dedupe", CommandsSuite::dedupe),
        new Experiment("runiq-small", lab -> besideRuniq(lab, lab.shrink(LINES))),
        new Experiment("runiq-large", lab -> besideRuniq(lab, lab.shrink(10 * LINES))),
        new Experiment("records", lab -> RecordsBesideDuckDb.run(lab, lab.shrink(LINES))),
        new Experiment("each-command", CommandsSuite::eachCommand));
  }

  private static String dedupe(Lab lab) throws IOException, InterruptedException {
    long lines = lab.shrink(LINES);
    Shell shell = new Shell(lines);
    List<Cost> runs = new ArrayList<>();
    for (int run = 0; run < 3; run++) {
      shell.run("rm -rf store");
      runs.add(shell.run(DEDUPE));
    }
    runs.sort(Comparator.comparingDouble(Cost::seconds));
    Cost ours = runs.get(1);
    Path printed = Files.move(shell.file("out"), shell.file("printed"));
    Table table =
        new Table("command", "seconds", "peak MB", "`dedupe` is times as fast (target)", "output");
    try (Stream<String> distinct = Files.lines(printed)) {
      table.add(
          "`" + DEDUPE + "`, median of 3",
          ours.time(),
          ours.memory(),
          "",
          String.format(Locale.ROOT, "%,d lines", distinct.count()));
    }

    Cost awk = shell.run(AWK);
    table.add(
        "`" + AWK + "`",
        awk.time(),
        awk.memory(),
        lab.targets().judge(awk.seconds() / ours.seconds(), 10.0),
        compare(shell, printed, "identical"));

    shell.run("LC_ALL=C sort printed > sorted");
    Cost sort = shell.run(SORT);
    table.add(
        "`" + SORT + "`",
        sort.time(),
        sort.memory(),
        lab.targets().judge(sort.seconds() / ours.seconds(), 2.0),
        compare(shell, shell.file("sorted"), "identical once sorted"));
    return table.section(title("Removing repeats", lines, shell));
  }

  private static String besideRuniq(Lab lab, long lines) throws IOException, InterruptedException {
    if (!Lab.isOnPath("runiq")) {
      return "\nruniq is left out, since it is not on the path.\n";
    }
    Shell shell = new Shell(lines);
    Cost ours = shell.run(DEDUPE);
    Path printed = Files.move(shell.file("out"), shell.file("printed"));
    Cost runiq = shell.run("runiq urls");
    Table table =
        new Table(
            "command, run once",
            "seconds",
            "peak MB",
            "`dedupe` is times as fast (target)",
            "output");
    table.add("`" + DEDUPE + "`", ours.time(), ours.memory(), "", "");
    table.add(
        "`runiq urls`",
        runiq.time(),
        runiq.memory(),
        lab.targets().judge(runiq.seconds() / ours.seconds(), 7.0),
        compare(shell, printed, "identical"));
    return table.section(title("Beside runiq", lines, shell));
  }

  private static String eachCommand(Lab lab) throws IOException, InterruptedException {
    long lines = lab.shrink(LINES);
    Shell shell = new Shell(lines);
    Table table = new Table("command, run once", "seconds", "peak MB");
    Stream<String> floors = Stream.of("cat urls", "sketchbook --version");
    for (String line : Stream.concat(floors, SESSION.lines().map("sketchbook "::concat)).toList()) {
      Cost cost = shell.run(line);
      table.add("`" + line + "`", cost.time(), cost.memory());
    }
    return table.section(title("Each command", lines, shell));
  }

  private static String compare(Shell shell, Path ours, String same) throws IOException {
    long offset = Files.mismatch(shell.file("out"), ours);
    return offset < 0 ? same : "**differs** at byte " + offset;
  }

  private static String title(String what, long lines, Shell shell) throws IOException {
    return String.format(
        Locale.ROOT,
        "%s, %,d lines of URLs (%,d MB)",
        what,
        lines,
        Files.size(shell.file("urls")) / 1_000_000);
  }
}
