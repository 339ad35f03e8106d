package io.sketchbook.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** A real JVM that runs a main class from the test class path. Closing it kills it. */
public final class ChildJvm implements AutoCloseable {
  public static final List<String> BUFFERS = List.of("-Dsketchbook.mapping=buffer");
  public static final List<String> FOREIGN = List.of();

  /** What every child starts with. The build adds flags that suit the JDK and the run's length. */
  public static final List<String> FLAGS =
      List.of(
          ("-XX:+UseSerialGC -XX:-UsePerfData -Xshare:auto "
                  + System.getProperty("sketchbook.test.childFlags", ""))
              .split(" +"));

  private static final BufferedReader PARENT =
      new BufferedReader(new InputStreamReader(System.in, UTF_8));

  private final Process process;
  private final BufferedReader output;
  private final Path errors;

  private ChildJvm(ProcessBuilder builder) throws IOException {
    errors = Files.createTempFile("child", ".err");
    process = builder.redirectError(errors.toFile()).start();
    output = process.inputReader(UTF_8);
  }

  /** Returns the JVM flags of each mapping that this JDK has, its default first. */
  public static List<List<String>> mappings() {
    return Runtime.version().feature() >= 22 ? List.of(FOREIGN, BUFFERS) : List.of(BUFFERS);
  }

  /** Returns the flags for one of several children, so that together they use every mapping. */
  public static List<String> mapping(int child) {
    return mappings().get(child % mappings().size());
  }

  public static ChildJvm start(List<String> flags, Class<?> main, Object... arguments)
      throws IOException {
    return start(Map.of(), flags, main, arguments);
  }

  public static ChildJvm start(
      Map<String, String> environment, List<String> flags, Class<?> main, Object... arguments)
      throws IOException {
    return launch(List.of(), environment, flags, main, arguments);
  }

  /** Starts a child through a command, such as setpriv, that ends by executing its arguments. */
  public static ChildJvm startUnder(List<String> wrapper, Class<?> main, Object... arguments)
      throws IOException {
    return launch(wrapper, Map.of(), mapping(0), main, arguments);
  }

  private static ChildJvm launch(
      List<String> wrapper,
      Map<String, String> environment,
      List<String> flags,
      Class<?> main,
      Object... arguments)
      throws IOException {
    List<String> command = new ArrayList<>(wrapper);
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(FLAGS);
    if (!flags.contains("-cp")) {
      command.addAll(List.of("-cp", System.getProperty("java.class.path")));
      command.addAll(ClassArchive.flagsForNextChild());
    }
    command.addAll(flags);
    command.add(main.getName());
    for (Object argument : arguments) {
      command.add(argument.toString());
    }
    ProcessBuilder builder = new ProcessBuilder(command);
    builder.environment().putAll(environment);
    return new ChildJvm(builder);
  }

  /** In a child: says "ready", and waits until the parent calls {@link #go}. */
  public static void awaitGo() throws IOException {
    System.out.println("ready");
    receive();
  }

  /** In a child: returns the next line that the parent sends, or halts if the parent is gone. */
  public static String receive() throws IOException {
    String line = PARENT.readLine();
    if (line == null) {
      Runtime.getRuntime().halt(1);
    }
    return line;
  }

  /** Waits until all children are in {@link #awaitGo}, and lets them go together. */
  public static void go(List<ChildJvm> children) throws IOException {
    for (ChildJvm child : children) {
      child.expect("ready");
    }
    for (ChildJvm child : children) {
      child.send("go");
    }
  }

  public void send(String line) throws IOException {
    process.getOutputStream().write((line + "\n").getBytes(UTF_8));
    process.getOutputStream().flush();
  }

  public String readLine() throws IOException {
    String line = output.readLine();
    if (line == null) {
      throw new AssertionError("the child ended early: " + errors());
    }
    return line;
  }

  public void expect(String line) throws IOException {
    assertThat(readLine()).isEqualTo(line);
  }

  /** Returns the rest of the output, and requires a successful exit. */
  public List<String> finish() throws IOException, InterruptedException {
    List<String> lines = output.lines().toList();
    assertThat(exitStatus()).as("exit status; stderr: %s", errors()).isZero();
    return lines;
  }

  public int exitStatus() throws InterruptedException {
    assertThat(process.waitFor(3, TimeUnit.MINUTES)).as("the child exits").isTrue();
    return process.exitValue();
  }

  public String errors() throws IOException {
    return new String(Files.readAllBytes(errors), UTF_8);
  }

  /** Sends a signal, such as STOP or CONT. */
  public void signal(String name) throws IOException, InterruptedException {
    new ProcessBuilder("sh", "-c", "kill -" + name + " " + process.pid()).start().waitFor();
  }

  /** Sends SIGKILL and waits for the end. What the child has printed can still be read. */
  public void kill() {
    process.toHandle().destroyForcibly();
    process.onExit().join();
  }

  public Process process() {
    return process;
  }

  @Override
  public void close() throws IOException {
    kill();
    process.destroy();
    Files.deleteIfExists(errors);
  }
}
