package io.sketchbook.cli.command;

import io.sketchbook.MembershipFilter;
import io.sketchbook.SketchStore;
import io.sketchbook.cli.input.InputFiles;
import io.sketchbook.cli.input.RetainedText;
import io.sketchbook.cli.output.RecordSink;
import io.sketchbook.cli.output.Records;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "check",
    description = {
      "Print the lines that a filter may hold.",
      "The exit status is 1 if there are none."
    },
    footer = {
      "  echo alice | sketchbook check users",
      "  sketchbook check users --absent --json-field user events.jsonl"
    })
final class CheckCommand extends KeyCommand {
  @Option(names = "--absent", description = "Print the lines that it certainly lacks.")
  private boolean absent;

  private long printed;

  @Override
  int run(InputFiles input) throws IOException {
    try (SketchStore store = openStoreReadOnly()) {
      MembershipFilter filter = open(store, name, MembershipFilter.class, "check needs a filter");
      RecordSink sink = console().newSink();
      read(
          input,
          filter,
          RetainedText.RECORDS,
          batch -> {
            filter.mightContainAll(batch.keys(), batch.verdicts());
            Records records = batch.select(!absent);
            printed += records.count() - (batch.hasHeader() ? 1 : 0);
            sink.write(records);
          });
    }
    return printed > 0 ? ExitStatus.SUCCESS : ExitStatus.NOTHING_FOUND;
  }
}
