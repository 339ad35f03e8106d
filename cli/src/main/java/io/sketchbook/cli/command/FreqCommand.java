package io.sketchbook.cli.command;

import io.sketchbook.DistinctCounts;
import io.sketchbook.FrequencySketch;
import io.sketchbook.Key;
import io.sketchbook.KeyBatch;
import io.sketchbook.KeyedHyperLogLog;
import io.sketchbook.Sketch;
import io.sketchbook.SketchStore;
import io.sketchbook.SlidingFrequencySketch;
import io.sketchbook.cli.input.BatchHandler;
import io.sketchbook.cli.input.BatchShape;
import io.sketchbook.cli.input.Field;
import io.sketchbook.cli.input.InputFiles;
import io.sketchbook.cli.input.RecordBatch;
import io.sketchbook.cli.input.RetainedText;
import io.sketchbook.cli.option.GroupFormOption;
import io.sketchbook.cli.option.KeyFormOption;
import io.sketchbook.cli.option.PrefixOption;
import io.sketchbook.cli.option.SpanOption;
import io.sketchbook.cli.report.LabelledKeyPrinter;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.agrona.collections.Long2LongHashMap;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "freq",
    description = {
      "Print count<TAB>key for each key, from a count-min or a top-k.",
      "Such a count is never too low. From a keyed-hll, print the distinct keys of each group."
          + " Several sketches are read as one."
    },
    footer = {
      "  echo /index.html | sketchbook freq hits",
      "  sketchbook freq hits --keys long ids.txt | sort -rn",
      "  echo 192.0.2.7 | sketchbook freq requests --last 10s",
      "  sketchbook freq monday --with tuesday pages.txt",
      "  sketchbook freq --prefix visitors/2025-01 pages.txt"
    })
final class FreqCommand extends InputCommand {
  @Parameters(
      index = "0",
      arity = "0..1",
      paramLabel = "NAME",
      description = "The sketch. With --prefix, leave it out: every argument is then a FILE.")
  private @Nullable String first;

  @Parameters(index = "1..*", paramLabel = "FILE", description = FILES)
  private List<Path> files = new ArrayList<>();

  @Option(names = "--with", paramLabel = "NAME", description = "One more sketch; may be repeated.")
  private List<String> others = new ArrayList<>();

  @Mixin private PrefixOption prefix;
  @Mixin private SpanOption last;
  @Mixin private GroupFormOption groups;

  @Override
  List<Path> files() {
    return first != null && prefix.isGiven()
        ? Stream.concat(Stream.of(Path.of(first)), files.stream()).toList()
        : files;
  }

  private List<String> names() {
    return first != null && !prefix.isGiven()
        ? Stream.concat(Stream.of(first), others.stream()).toList()
        : others;
  }

  @Override
  int run(InputFiles input) throws IOException {
    try (SketchStore store = openStoreReadOnly()) {
      List<String> names = prefix.selectAtLeastOne(store, names());
      String remedy = "freq needs count-min and top-k sketches, or else keyed-hll sketches";
      if (store.open(names.get(0), Sketch.class) instanceof KeyedHyperLogLog) {
        printGroups(input, openAll(store, names, KeyedHyperLogLog.class, remedy));
      } else {
        printKeys(input, openAll(store, names, FrequencySketch.class, remedy));
      }
    }
    return ExitStatus.SUCCESS;
  }

  private void printGroups(InputFiles input, List<KeyedHyperLogLog> sketches) throws IOException {
    last.commonSpanFor(sketches);
    keys.requireAbsentFor(sketches.get(0));
    sketches.forEach(groups::formFor);
    DistinctCounts union = DistinctCounts.unionOf(sketches);
    print(
        input,
        sketches.get(0),
        new Field(groups.form(), GroupFormOption.NAME, KeyBatch::new),
        batch -> estimateGroups(batch, union));
  }

  /** A large group is slow to estimate, and is the one that input repeats, so a batch asks once. */
  private static void estimateGroups(RecordBatch batch, DistinctCounts union) {
    Long2LongHashMap estimatesByHash = new Long2LongHashMap(4 * batch.keys().size(), 0.5f, -1);
    Key group = new Key();
    for (int i = 0; i < batch.keys().size(); i++) {
      batch.copyKey(i, group);
      batch.counts()[i] =
          estimatesByHash.computeIfAbsent(
              batch.keys().hash(i), (long hash) -> union.estimate(group));
    }
  }

  /** Each sketch's count is never too low, so neither is their sum. */
  private void printKeys(InputFiles input, List<FrequencySketch> sketches) throws IOException {
    groups.requireAbsentFor(sketches.get(0));
    sketches.forEach(keys::formFor);
    Optional<Duration> span = last.commonSpanFor(sketches);
    print(
        input,
        sketches.get(0),
        new Field(keys.form(), KeyFormOption.NAME, KeyBatch::new),
        batch -> {
          long[] counts = new long[batch.keys().size()];
          long[] sums = batch.counts();
          Arrays.fill(sums, 0);
          for (FrequencySketch sketch : sketches) {
            if (sketch instanceof SlidingFrequencySketch sliding) {
              sliding.estimateAll(batch.keys(), counts, span.orElseThrow());
            } else {
              sketch.estimateAll(batch.keys(), counts);
            }
            for (int i = 0; i < batch.keys().size(); i++) {
              sums[i] += Math.min(counts[i], Long.MAX_VALUE - sums[i]);
            }
          }
        });
  }

  private void print(InputFiles input, Sketch sketch, Field field, Consumer<RecordBatch> estimator)
      throws IOException {
    LabelledKeyPrinter lines = new LabelledKeyPrinter(newSink());
    read(
        input,
        sketch.name(),
        new BatchShape(field, null, RetainedText.KEYS),
        new BatchHandler() {
          @Override
          public void prepare(RecordBatch batch) {
            estimator.accept(batch);
          }

          @Override
          public void handle(RecordBatch batch) throws IOException {
            lines.print(batch, i -> Long.toString(batch.counts()[i]));
          }
        });
  }
}
