package io.sketchbook.cli.manual;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.sketchbook.cli.command.CommandRunner;
import io.sketchbook.cli.support.CliTestBase;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Runs the examples of docs/cli.md in bash, in order, and compares what they print. */
@Tag("slow")
class ManualTest extends CliTestBase {
  private static final Pattern BLOCK = Pattern.compile("(?ms)^```(\\w*)\n(.*?)^```$");

  // A JVM for each command would take half a minute, so bash asks this one to run them.
  private static final String PRELUDE =
      """
      set -o pipefail
      exec 3>&1 4<&0 </dev/null >transcript 2>&1
      sketchbook() {
        local call status
        call=$(mktemp -d "$PWD/call.XXXXXX")
        printf '%s\\n' "$@" >"$call/arguments"
        cat >"$call/in"
        echo "$call" >&3
        read -r status <&4
        cat "$call/out"
        return "$status"
      }
      """;

  @Test
  void examplesPrintWhatTheManualShows() throws Exception {
    StringBuilder script = new StringBuilder(PRELUDE);
    StringBuilder shown = new StringBuilder();
    Matcher block = BLOCK.matcher(Files.readString(Path.of("../docs/cli.md")));
    while (block.find()) {
      assertThat(block.group(1)).isEqualTo("console");
      for (String line : block.group(2).lines().toList()) {
        if (line.startsWith("$ ") || line.startsWith("> ")) {
          script.append(line.substring(2)).append('\n');
        } else {
          shown.append(line).append('\n');
        }
      }
    }
    Process bash =
        new ProcessBuilder("bash", "-ec", script.toString()).directory(directory.toFile()).start();
    try (BufferedReader calls = bash.inputReader(UTF_8);
        Writer answers = bash.outputWriter(UTF_8)) {
      for (String call = calls.readLine(); call != null; call = calls.readLine()) {
        answers.append(serve(Path.of(call)) + "\n").flush();
      }
    }
    assertThat(shown).isNotEmpty();
    assertThat(Files.readString(directory.resolve("transcript"))).isEqualTo(shown.toString());
    assertThat(bash.waitFor()).isZero();
  }

  private int serve(Path call) throws IOException {
    String[] arguments =
        Files.readAllLines(call.resolve("arguments")).stream()
            .map(
                word ->
                    word.matches(".*\\.(csv|filter|snap|txt)")
                        ? directory.resolve(word).toString()
                        : word)
            .toArray(String[]::new);
    try (InputStream in = Files.newInputStream(call.resolve("in"));
        OutputStream out = Files.newOutputStream(call.resolve("out"))) {
      return CommandRunner.run(console(in, out, out), arguments);
    }
  }
}
