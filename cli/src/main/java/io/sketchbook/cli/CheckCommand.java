package io.sketchbook.cli;

import io.sketchbook.MembershipFilter;
import io.sketchbook.SketchStore;
import io.sketchbook.cli.input.Chunk;
import io.sketchbook.cli.input.InputFiles;
import io.sketchbook.cli.input.KeyReader;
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

  @Override
  int run(InputFiles input) throws IOException {
    long printed = 0;
    try (SketchStore store = openStoreReadOnly()) {
      MembershipFilter filter = store.open(name, MembershipFilter.class);
      try (KeyReader reader = readRecords(input, filter, unread -> {})) {
        for (Chunk chunk = reader.next(); chunk != null; chunk = reader.next()) {
          filter.mightContainAll(chunk.keys(), chunk.verdicts());
          printed += chunk.print(!absent, console().out());
        }
      }
    }
    return printed > 0 ? Main.SUCCESS : Main.NOTHING_FOUND;
  }
}
