package io.sketchbook.cli.input;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.sketchbook.cli.support.CliTestBase;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.nio.file.Files;
import java.util.stream.Stream;

/**
 * Helps the tests of input. Their tables write / for LF, ^ for CR, > for a tab and ~ for a mark.
 */
abstract class InputTestBase extends CliTestBase {
  static String text(String shorthand) {
    return shorthand
        .replace('/', '\n')
        .replace('^', '\r')
        .replace('>', '\t')
        .replace('~', '\ufeff');
  }

  static byte[] utf8(String text) {
    return text.getBytes(UTF_8);
  }

  static byte[] join(byte[]... parts) {
    ByteArrayOutputStream all = new ByteArrayOutputStream();
    Stream.of(parts).forEach(all::writeBytes);
    return all.toByteArray();
  }

  /** Gives one byte a read, and never knows of more, like the slowest pipe. */
  static InputStream trickle(byte[] bytes) {
    return new ByteArrayInputStream(bytes) {
      @Override
      public synchronized int read(byte[] into, int offset, int length) {
        return super.read(into, offset, Math.min(1, length));
      }

      @Override
      public synchronized int available() {
        return 0;
      }
    };
  }

  /** Runs dedupe as on an empty store. */
  Result dedupe(String options, byte[] input) {
    return run(("dedupe s --dry-run " + options).strip(), input);
  }

  Result dedupe(String options, String input) {
    return dedupe(options, utf8(input));
  }

  /** Returns the key of each record, as freq prints them. */
  String keysOf(String options, byte[] input) {
    if (!Files.exists(store())) {
      run("create count-min empty --width 64 --depth 1").succeeds();
    }
    return run(("freq empty " + options).strip(), input).succeeds().replaceAll("(?m)^0\t", "");
  }

  void assertPrintsAndReads(String options, byte[] input, String records, String keys) {
    assertThat(dedupe(options, input).succeeds()).isEqualTo(records);
    assertThat(keysOf(options, input)).isEqualTo(keys);
  }
}
