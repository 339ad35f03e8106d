package io.sketchbook.cli.command;

import io.sketchbook.ImmutableFilter;
import io.sketchbook.MembershipFilter;
import io.sketchbook.ReadableFilter;
import io.sketchbook.Sketch;
import io.sketchbook.SketchStore;
import io.sketchbook.cli.input.InputFiles;
import io.sketchbook.cli.input.RetainedText;
import io.sketchbook.cli.output.RecordSink;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "check",
    description = {
      "Print the lines that a filter may hold.",
      "The exit status is 1 if there are none."
    },
    footer = {
      "  echo alice | sketchbook check users",
      "  sketchbook check users --absent --json-field user events.jsonl",
      "  sketchbook check --filter blocked.filter requests.txt"
    })
final class CheckCommand extends InputCommand {
  @Parameters(
      index = "0",
      arity = "0..1",
      paramLabel = "NAME",
      description = "The sketch. Leave it out with --filter.")
  private @Nullable String firstArgument;

  @Parameters(index = "1..*", paramLabel = "FILE", description = FILES)
  private List<Path> files = new ArrayList<>();

  @Option(
      names = "--filter",
      paramLabel = "FILE",
      description = "Ask a file that seal wrote, and use no store.")
  private @Nullable Path filterFile;

  @Option(names = "--absent", description = "Print the lines that it certainly lacks.")
  private boolean absent;

  private long printed;

  @Override
  List<Path> files() {
    return filterFile == null || firstArgument == null
        ? files
        : Stream.concat(Stream.of(Path.of(firstArgument)), files.stream()).toList();
  }

  @Override
  int run(InputFiles input) throws IOException {
    if (filterFile != null) {
      ImmutableFilter filter = FilterFile.read(filterFile);
      keys.formAmong(filter.keyForms(), filterFile.toString());
      print(input, filterFile.toString(), filter);
    } else if (firstArgument != null) {
      String name = firstArgument;
      try (SketchStore store = openStoreReadOnly()) {
        print(input, name, open(store, name, MembershipFilter.class, "check needs a filter"));
      }
    } else {
      throw new IllegalArgumentException(
          "give the NAME of a sketch, or --filter FILE; see 'sketchbook check --help'");
    }
    return printed > 0 ? ExitStatus.SUCCESS : ExitStatus.NOTHING_FOUND;
  }

  private void print(InputFiles input, String label, ReadableFilter filter) throws IOException {
    RecordSink sink = newSink();
    read(
        input,
        label,
        filter instanceof Sketch sketch ? sketch : null,
        RetainedText.RECORDS,
        batch -> {
          int found = filter.mightContainAll(batch.keys(), batch.verdicts());
          printed += absent ? batch.keys().size() - found : found;
          sink.write(batch.select(!absent));
        });
  }
}
