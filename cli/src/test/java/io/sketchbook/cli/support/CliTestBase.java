package io.sketchbook.cli.support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.sketchbook.cli.Main;
import io.sketchbook.cli.command.CommandRunner;
import io.sketchbook.cli.console.Console;
import io.sketchbook.cli.console.Terminal;
import io.sketchbook.cli.output.RecordSink;
import io.sketchbook.cli.output.StandardOutput;
import io.sketchbook.testkit.ChildJvm;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;

/** Runs commands in this JVM, on a store of the test's own. */
public abstract class CliTestBase {
  @TempDir protected Path directory;

  /** The streams that commands take for terminals. */
  protected Set<Terminal.Stream> terminals = Set.of();

  public record Result(int status, String out, String err) {
    public String succeeds() {
      assertThat(err).isEmpty();
      assertThat(status).isZero();
      return out;
    }

    public String warnsOfLostAdds() {
      assertThat(err).hasLineCount(1).contains("may have lost adds");
      assertThat(status).isZero();
      return out;
    }

    public Result failsWith(String... parts) {
      assertThat(err).startsWith("sketchbook: ").hasLineCount(1).contains(parts);
      assertThat(status).isEqualTo(2);
      return this;
    }
  }

  protected Path store() {
    return directory.resolve("store");
  }

  /** Splits the command at spaces. */
  protected Result run(String command) {
    return run(command, "");
  }

  protected Result run(String command, String input) {
    return run(command, input.getBytes(UTF_8));
  }

  protected Result run(String command, byte[] input) {
    return run(command, new ByteArrayInputStream(input), new ByteArrayOutputStream());
  }

  protected Result run(String command, InputStream in, OutputStream out) {
    return run(command.isEmpty() ? new String[0] : command.split(" ", -1), in, out);
  }

  protected Console console(InputStream in, OutputStream out, OutputStream err) {
    return new Console(
        in,
        out,
        () -> new RecordSink(out),
        err,
        Map.of("SKETCHBOOK_STORE", store().toString()),
        stream -> Optional.of(new Terminal(6, 40)).filter(any -> terminals.contains(stream)));
  }

  protected Result run(String[] arguments, InputStream in, OutputStream out) {
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    int status = CommandRunner.run(console(in, out, err), arguments);
    String printed = out instanceof ByteArrayOutputStream bytes ? bytes.toString(UTF_8) : "";
    return new Result(status, printed, err.toString(UTF_8));
  }

  /**
   * Starts a real run through bash.
   *
   * @param line a command line in which {@code "$@"} stands for the run
   */
  protected ChildJvm startIn(String line, List<String> flags, Object... arguments)
      throws IOException {
    List<String> shell =
        List.of(
            "env",
            "SKETCHBOOK_STORE=" + store(),
            "FLAGS=" + String.join(" ", flags),
            "bash",
            "-c",
            "cd \"$0\"; set -- \"$1\" -XX:TieredStopAtLevel=1 $FLAGS \"${@:2}\"; " + line,
            directory.toString());
    return ChildJvm.startUnder(shell, Main.class, arguments);
  }

  /** Runs a script in bash, where {@code sketchbook} starts a real run. */
  protected Result shell(String script) throws IOException, InterruptedException {
    String prelude = "jvm=(\"$@\"); sketchbook() { \"${jvm[@]}\" \"$@\"; }; set -o pipefail\n";
    try (ChildJvm bash = startIn(prelude + script, List.of())) {
      String out = new String(bash.process().getInputStream().readAllBytes(), UTF_8);
      return new Result(bash.exitStatus(), out, bash.errors());
    }
  }

  /** Runs dedupe into an output that fails, so that the new lines become owed. */
  protected void failToPrint(String name, String input) {
    run("dedupe " + name, new ByteArrayInputStream(input.getBytes(UTF_8)), fullDisk())
        .failsWith("cannot write to standard output: No space left");
  }

  protected static OutputStream fullDisk() {
    OutputStream full =
        new OutputStream() {
          @Override
          public void write(int b) throws IOException {
            write(new byte[1]);
          }

          @Override
          public void write(byte[] bytes, int offset, int length) throws IOException {
            throw new IOException("No space left on device");
          }
        };
    return new StandardOutput(full);
  }

  protected String read(String name) throws IOException {
    return Files.readString(directory.resolve(name));
  }

  protected String[] journalFiles() {
    return store().resolve(".journals").toFile().list();
  }

  /** Returns the files of a store that take room for sketches, finished or not. */
  protected static List<String> sketchFiles(Path store) throws IOException {
    try (Stream<Path> paths = Files.walk(store)) {
      return paths
          .filter(path -> Files.isRegularFile(path) && path.toFile().length() > 4096)
          .map(path -> store.relativize(path).toString())
          .filter(path -> !path.startsWith(".journals"))
          .toList();
    }
  }

  protected Path file(String name, String content) throws IOException {
    return Files.writeString(directory.resolve(name), content);
  }

  protected static String urls(int from, int to) {
    return IntStream.range(from, to)
        .mapToObj(i -> "https://example.com/page/" + i + "\n")
        .collect(joining());
  }
}
