package io.sketchbook.cli.command;

import io.sketchbook.ImmutableFilter;
import io.sketchbook.cli.console.Display;
import io.sketchbook.cli.console.Progress;
import io.sketchbook.cli.input.InputFiles;
import io.sketchbook.cli.input.RetainedText;
import io.sketchbook.cli.option.Quantities;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "seal",
    description = {
      "Write the keys as an immutable filter, in a file that needs no store.",
      "It takes up to 32 bytes of memory for each distinct key."
    },
    footer = {
      "  sketchbook seal blocked.filter blocked.txt --fpp 1e-6",
      "  sketchbook check --filter blocked.filter requests.txt"
    })
final class SealCommand extends InputCommand {
  @Parameters(
      index = "0",
      paramLabel = "FILE",
      description = "The filter: a new file, or an earlier filter to replace.")
  private Path file;

  @Parameters(index = "1..*", paramLabel = "INPUT", description = FILES)
  private List<Path> inputs = new ArrayList<>();

  @Option(
      names = "--fpp",
      paramLabel = "RATE",
      converter = Quantities.Rate.class,
      description = "The highest rate of false positives, from 1e-9 to 10%%. Default: 1%%.")
  private double fpp = 0.01;

  @Override
  List<Path> files() {
    return inputs;
  }

  @Override
  boolean prints() {
    return false;
  }

  @Override
  int run(InputFiles input) throws IOException {
    FilterFile target = new FilterFile(file, inputs);
    try {
      target.write(build(input));
    } catch (OutOfMemoryError e) {
      throw new IllegalStateException(
          "the keys do not fit in a heap of "
              + Display.bytes(Runtime.getRuntime().maxMemory())
              + ", at up to 32 bytes each; raise it, as with SKETCHBOOK_JAVA_OPTS=-Xmx16g,"
              + " or spread them over several filters",
          e);
    }
    return ExitStatus.SUCCESS;
  }

  /** Only this method holds the keys, so there is room to report that they did not fit. */
  private ByteBuffer build(InputFiles input) throws IOException {
    ImmutableFilter.Builder builder = ImmutableFilter.builder(fpp);
    read(input, file.toString(), null, RetainedText.NONE, batch -> builder.addAll(batch.keys()));
    return Progress.compute(console(), "building", builder::build);
  }
}
