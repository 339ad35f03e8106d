package io.sketchbook.bench.immutable;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sketchbook.bench.harness.Fixture;
import io.sketchbook.bench.harness.Workspace;
import io.sketchbook.bench.keys.Block;
import io.sketchbook.bench.keys.Keys;
import io.sketchbook.offheap.WordFile;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * A contender's filter of the first keys, on disk. A large one takes too long to build for JMH, so
 * the one build of a run is also timed, in a JVM of its own.
 */
record Image(Contender contender, int keys) implements Fixture {
  private static final List<String> HEAP = List.of("-Xms6g", "-Xmx6g", "-Xmn64m");
  private static final int WARM_UP_KEYS = 10_000;
  private static final int ERROR_TRIALS = 250 * Block.KEYS;
  private static final Map<Image, Double> BUILD_NANOS = new HashMap<>();

  /** Builds the image of a contender and a number of keys, and prints the nanoseconds a key. */
  public static void main(String[] args) throws IOException {
    Image image = new Image(Contender.valueOf(args[0]), Integer.parseInt(args[1]));
    for (long done = 0; done < Math.min(image.keys / 10, 1_000_000); done += WARM_UP_KEYS) {
      image.contender.build(Keys.numbers(done, new long[WARM_UP_KEYS]));
    }
    long[] keys = Keys.numbers(0, new long[image.keys]);
    long start = System.nanoTime();
    byte[] bytes = image.contender.build(keys);
    System.out.println((double) (System.nanoTime() - start) / keys.length);
    Files.createDirectories(image.file().getParent());
    WordFile.sync(Files.write(image.file(), bytes));
  }

  Lookup read(boolean batched) throws IOException {
    return contender.read(Files.readAllBytes(file()), batched);
  }

  /** Builds the image unless this run has, and returns the nanoseconds a key that it took. */
  double buildOnce() throws IOException {
    Double nanos = BUILD_NANOS.get(this);
    if (nanos == null) {
      nanos = buildInChild();
      BUILD_NANOS.put(this, nanos);
    }
    return nanos;
  }

  @Override
  public boolean isTimed() {
    return true;
  }

  @Override
  public Map<String, String> prepare() throws IOException {
    buildOnce();
    int errors = read(false).count(Keys.numbers(keys, new long[ERROR_TRIALS]));
    Map<String, String> figures = new LinkedHashMap<>();
    figures.put("bits a key", String.format(Locale.ROOT, "%.2f", 8.0 * Files.size(file()) / keys));
    figures.put(
        "false positives", String.format(Locale.ROOT, "%.3g%%", 100.0 * errors / ERROR_TRIALS));
    return figures;
  }

  private Path file() {
    return Workspace.cache("built-once").resolve(contender + "-" + keys);
  }

  private double buildInChild() throws IOException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
    command.addAll(HEAP);
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), Image.class.getName()));
    command.addAll(List.of(contender.name(), Integer.toString(keys)));
    Process child =
        new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
    List<String> output = child.inputReader(UTF_8).lines().toList();
    if (child.onExit().join().exitValue() != 0) {
      throw new IOException("cannot build " + this + ": " + output);
    }
    return Double.parseDouble(output.get(output.size() - 1));
  }
}
