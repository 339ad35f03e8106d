package io.sketchbook.bench.command;

import static io.sketchbook.bench.harness.Table.number;

import io.sketchbook.bench.harness.Lab;
import io.sketchbook.bench.harness.Table;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.Locale;
import java.util.SplittableRandom;

/** One column of CSV, and one field of JSON lines, as whole processes beside DuckDB. */
final class RecordsBesideDuckDb {
  private static final int RUNS = 3;

  private RecordsBesideDuckDb() {}

  static String run(Lab lab, long records) throws IOException, InterruptedException {
    Shell shell = new Shell();
    write(shell, records);
    shell.run("sketchbook --version && sync events.csv events.jsonl");
    Table table =
        new Table("command", "seconds", "beside", "its seconds", "times as fast (target)");
    for (String[] form :
        new String[][] {{"events.csv", "--csv-column"}, {"events.jsonl", "--json-field"}}) {
      String add = "sketchbook add users %s user %s".formatted(form[1], form[0]);
      String dedupe = "sketchbook dedupe seen %s user %s".formatted(form[1], form[0]);
      if (Lab.isOnPath("duckdb")) {
        String query =
            "duckdb -c \"select approx_count_distinct(user) from '%s'\"".formatted(form[0]);
        race(lab, shell, table, add, query, 1.0);
      }
      race(lab, shell, table, dedupe, "sketchbook dedupe seen " + form[0], 0.5);
    }
    return table.section(
        String.format(
            Locale.ROOT,
            "%,d records, as CSV (%,d MB) and JSON lines (%,d MB); medians of %d",
            records,
            Files.size(shell.file("events.csv")) / 1_000_000,
            Files.size(shell.file("events.jsonl")) / 1_000_000,
            RUNS));
  }

  /** The two take turns, so that a slow spell of the machine falls on both. */
  private static void race(
      Lab lab, Shell shell, Table table, String ours, String theirs, double target)
      throws IOException, InterruptedException {
    double[][] seconds = new double[2][RUNS];
    for (int run = 0; run < 2 * RUNS; run++) {
      shell.run("rm -rf store && sketchbook create hll users");
      seconds[run % 2][run / 2] = shell.run(run % 2 == 0 ? ours : theirs).seconds();
    }
    Arrays.stream(seconds).forEach(Arrays::sort);
    double our = seconds[0][RUNS / 2];
    double their = seconds[1][RUNS / 2];
    table.add(
        "`" + ours + "`",
        number(our),
        "`" + theirs + "`",
        number(their),
        lab.targets().judge(their / our, target));
  }

  /** One title in ten has a comma, and so is quoted. */
  private static void write(Shell shell, long records) throws IOException {
    SplittableRandom random = new SplittableRandom(1);
    try (Writer csv = Files.newBufferedWriter(shell.file("events.csv"));
        Writer json = Files.newBufferedWriter(shell.file("events.jsonl"))) {
      csv.write("id,time,user,title,amount\n");
      for (long id = 0; id < records; id++) {
        long time = 1_700_000_000 + id / 100;
        String user = "user" + random.nextLong(records) + "@example.com";
        String title = (id % 10 == 0 ? "Shoes, size " : "Article ") + random.nextInt(100_000);
        String cell = id % 10 == 0 ? '"' + title + '"' : title;
        String amount = random.nextInt(1000) + ".95";
        csv.write(id + "," + time + "," + user + "," + cell + "," + amount + "\n");
        json.write(
            "{\"id\":"
                + id
                + ",\"time\":"
                + time
                + ",\"user\":\""
                + user
                + "\",\"title\":\""
                + title
                + "\",\"amount\":"
                + amount
                + "}\n");
      }
    }
  }
}
