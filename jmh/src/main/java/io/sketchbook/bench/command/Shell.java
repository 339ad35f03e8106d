package io.sketchbook.bench.command;

import io.sketchbook.bench.harness.Table;
import io.sketchbook.bench.harness.Workspace;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;

/** A scratch directory in which command lines run under GNU time. */
public final class Shell {
  private static final Path TIME = Path.of("/usr/bin/time");
  private static final Path BIN =
      Path.of(System.getProperty("sketchbook.bench.bin", "bin")).toAbsolutePath();

  /** What a command cost. The memory is the peak resident size, mapped pages included. */
  public record Cost(double seconds, double megabytes) {
    String time() {
      return Table.number(seconds);
    }

    String memory() {
      return Table.number(megabytes);
    }
  }

  private final Path directory = Workspace.newScratchDirectory();

  public Shell() throws IOException {
    if (!Files.isExecutable(TIME)) {
      throw new IOException("timing commands needs GNU time at " + TIME);
    }
  }

  /** Writes a file {@code urls}, drawn from as many as it has lines, so that 63% are distinct. */
  Shell(long lines) throws IOException, InterruptedException {
    this();
    SplittableRandom random = new SplittableRandom(1);
    try (Writer out = Files.newBufferedWriter(file("urls"))) {
      for (long line = 0; line < lines; line++) {
        long item = random.nextLong(lines);
        out.write(
            "https://www.site"
                + item % 5000
                + ".example.com/articles/2025/item-"
                + item
                + "?ref=feed\n");
      }
    }
    Files.writeString(file("one-key"), "key\n");
    // Neither the launcher's build nor the writing back of the input may fall into a timing.
    run("sketchbook --version && sync urls");
  }

  public Path file(String name) {
    return directory.resolve(name);
  }

  /** Runs a line with its output going to the file {@code out}, and fails if it does. */
  public Cost run(String line) throws IOException, InterruptedException {
    ProcessBuilder builder =
        new ProcessBuilder(List.of(TIME.toString(), "-f", "%M", "-o", "memory", "sh", "-c", line))
            .directory(directory.toFile())
            .redirectOutput(file("out").toFile())
            .redirectError(file("errors").toFile());
    Map<String, String> environment = builder.environment();
    environment.put("PATH", BIN + ":" + environment.get("PATH"));
    environment.put("SKETCHBOOK_STORE", file("store").toString());
    Files.deleteIfExists(file("out"));
    long start = System.nanoTime();
    int status = builder.start().waitFor();
    double seconds = (System.nanoTime() - start) / 1e9;
    if (status != 0) {
      throw new IOException(
          line + " ended with " + status + ": " + Files.readString(file("errors")));
    }
    return new Cost(seconds, Long.parseLong(Files.readString(file("memory")).strip()) * 1024 / 1e6);
  }
}
