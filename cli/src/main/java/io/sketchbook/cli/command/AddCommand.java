package io.sketchbook.cli.command;

import io.sketchbook.FrequencySketch;
import io.sketchbook.KeyBatch;
import io.sketchbook.KeySetSketch;
import io.sketchbook.KeyedHyperLogLog;
import io.sketchbook.Sketch;
import io.sketchbook.SketchStore;
import io.sketchbook.cli.input.BatchHandler;
import io.sketchbook.cli.input.BatchShape;
import io.sketchbook.cli.input.Field;
import io.sketchbook.cli.input.GroupedFormat;
import io.sketchbook.cli.input.InputFiles;
import io.sketchbook.cli.input.RecordBatch;
import io.sketchbook.cli.input.RecordFormat;
import io.sketchbook.cli.input.RetainedText;
import io.sketchbook.cli.input.WeightedFormat;
import io.sketchbook.cli.option.GroupFormOption;
import io.sketchbook.cli.option.KeyFormOption;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "add",
    description = {"Add keys to a sketch.", "A keyed-hll takes lines of group<TAB>key."},
    footer = {
      "  sketchbook add users users.txt.gz",
      "  sketchbook add users --csv-column email export.csv",
      "  sketchbook add visitors --json-field user --by page events.jsonl",
      "  sketchbook top hour | sketchbook add day --weighted"
    })
final class AddCommand extends KeyCommand {
  @Option(
      names = "--weighted",
      description = "count-min, top-k: read count<TAB>key, as freq and top print.")
  private boolean weighted;

  @Option(
      names = "--by",
      paramLabel = "NAME",
      description = "keyed-hll: take each key's group from this CSV column or JSON field.")
  private @Nullable String by;

  @Mixin private GroupFormOption groups;

  @Override
  int run(InputFiles input) throws IOException {
    try (SketchStore store = openStore()) {
      Sketch sketch = store.open(name, Sketch.class);
      if (by != null || (sketch instanceof KeyedHyperLogLog && !weighted)) {
        addPairs(input, require(sketch, KeyedHyperLogLog.class, "--by needs a keyed-hll"));
      } else {
        addKeys(input, sketch);
      }
    }
    return ExitStatus.SUCCESS;
  }

  private void addKeys(InputFiles input, Sketch sketch) throws IOException {
    if (weighted) {
      FrequencySketch counts =
          require(sketch, FrequencySketch.class, "--weighted needs a count-min or a top-k");
      groups.requireAbsentFor(counts);
      read(input, counts, RetainedText.KEYS, batch -> batch.addWeightedTo(counts));
      return;
    }
    groups.requireAbsentFor(sketch);
    if (sketch instanceof FrequencySketch counts) {
      read(input, counts, RetainedText.NONE, batch -> counts.addAll(batch.keys()));
    } else {
      KeySetSketch set =
          require(
              sketch,
              KeySetSketch.class,
              "it holds no keys; see 'sketchbook ring --help' to add nodes");
      read(input, set, RetainedText.NONE, batch -> set.addAll(batch.keys()));
    }
  }

  private void addPairs(InputFiles input, KeyedHyperLogLog sketch) throws IOException {
    if (by == null && readsRecords()) {
      throw new IllegalArgumentException(
          "'%s' is of kind keyed-hll; name the column or field of the groups with --by"
              .formatted(name));
    }
    Field group = new Field(groups.formFor(sketch), GroupFormOption.NAME, sketch::newBatch);
    Field key = new Field(keys.formFor(sketch), KeyFormOption.NAME, KeyBatch::new);
    lostAddsWarning().check(sketch);
    read(
        by == null ? input.withFormat(new GroupedFormat()) : input,
        name,
        new BatchShape(key, group, RetainedText.NONE),
        new PairAdder(sketch));
  }

  @Override
  boolean prints() {
    return false;
  }

  @Override
  RecordFormat format() {
    if (weighted && readsRecords()) {
      throw new IllegalArgumentException("--weighted reads count<TAB>key, not CSV or JSON");
    }
    if (by != null && !readsRecords()) {
      throw new IllegalArgumentException(
          "--by needs --csv-column or --json-field; lines of group<TAB>key need no option");
    }
    return weighted ? new WeightedFormat() : format(by);
  }

  /** Adding pairs takes far longer than reading them, so both threads add. */
  private record PairAdder(KeyedHyperLogLog sketch) implements BatchHandler {
    @Override
    public void handle(RecordBatch batch) {
      batch.addPairsTo(sketch);
    }

    @Override
    public boolean handleOutOfTurn(RecordBatch batch) {
      try {
        handle(batch);
        return true;
      } catch (UncheckedIOException diskFull) {
        // Thrown here, it would pass for a fault of the input. The other thread tries the batch
        // again, which is safe, and reports the failure.
        return false;
      }
    }
  }
}
