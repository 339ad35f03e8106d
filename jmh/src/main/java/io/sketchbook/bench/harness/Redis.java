package io.sketchbook.bench.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A private Redis server, with no port and no persistence, and Redis's own clients for it. */
public final class Redis implements AutoCloseable {
  public static final String LEFT_OUT =
      "\nRedis is left out, since `redis-server` is not on the path.\n";

  private static final String SOCKET = "socket";

  private final Path directory = Workspace.newScratchDirectory();
  private final Process server;

  /** Starts the server, and waits until it listens. */
  public Redis() throws IOException, InterruptedException {
    server =
        new ProcessBuilder("redis-server", "--port", "0", "--unixsocket", SOCKET, "--save", "")
            .directory(directory.toFile())
            .redirectOutput(Redirect.DISCARD)
            .start();
    while (server.isAlive() && !Files.exists(directory.resolve(SOCKET))) {
      Thread.sleep(10);
    }
  }

  public static boolean isInstalled() throws IOException, InterruptedException {
    return Lab.isOnPath("redis-server");
  }

  /** Runs {@code redis-cli} or {@code redis-benchmark}, and returns the lines that it prints. */
  public List<String> run(String client, String... arguments)
      throws IOException, InterruptedException {
    return run(Redirect.PIPE, client, arguments);
  }

  /** Encodes a command of ASCII words in Redis's protocol. */
  public static String command(String... words) {
    StringBuilder command = new StringBuilder("*" + words.length + "\r\n");
    for (String word : words) {
      command.append('$').append(word.length()).append("\r\n").append(word).append("\r\n");
    }
    return command.toString();
  }

  /** Sends a file of commands in Redis's protocol through {@code redis-cli --pipe}. */
  public void pipe(Path commands) throws IOException, InterruptedException {
    run(Redirect.from(commands.toFile()), "redis-cli", "--pipe");
  }

  /** Returns the bytes that the server reports as {@code used_memory}. */
  public long usedMemory() throws IOException, InterruptedException {
    String field = "used_memory:";
    return run("redis-cli", "INFO", "memory").stream()
        .filter(line -> line.startsWith(field))
        .mapToLong(line -> Long.parseLong(line.substring(field.length())))
        .findFirst()
        .orElseThrow();
  }

  @Override
  public void close() {
    server.destroyForcibly().onExit().join();
  }

  private List<String> run(Redirect input, String client, String... arguments)
      throws IOException, InterruptedException {
    List<String> command = new ArrayList<>(List.of(client, "-s", SOCKET));
    command.addAll(List.of(arguments));
    Process process =
        new ProcessBuilder(command)
            .directory(directory.toFile())
            .redirectInput(input)
            .redirectError(Redirect.INHERIT)
            .start();
    List<String> lines = process.inputReader(UTF_8).lines().toList();
    if (process.waitFor() != 0) {
      throw new IOException(command + " ended with " + process.exitValue() + ": " + lines);
    }
    return lines;
  }
}
