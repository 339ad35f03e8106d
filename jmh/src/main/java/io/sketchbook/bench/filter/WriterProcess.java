package io.sketchbook.bench.filter;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A JVM with this one's flags, which adds numbers to a Bloom filter when told to. */
final class WriterProcess implements AutoCloseable {
  private static final int OPEN = 1;
  private static final int ADD = 2;
  private static final int DONE = 3;

  private final Process process;
  private final DataOutputStream orders;

  WriterProcess(long capacity, boolean batched) throws IOException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
    command.addAll(List.of("-XX:+DisplayVMOutputToStderr", "-Xlog:disable"));
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), getClass().getName()));
    command.addAll(List.of(Long.toString(capacity), Boolean.toString(batched)));
    process = new ProcessBuilder(command).redirectError(Redirect.INHERIT).start();
    orders = new DataOutputStream(process.getOutputStream());
  }

  /** Moves the writer to the filter in this directory. */
  void open(Path directory) throws IOException {
    orders.write(OPEN);
    orders.writeUTF(directory.toString());
    orders.flush();
    await();
  }

  void startAdding(long from, long to) throws IOException {
    orders.write(ADD);
    orders.writeLong(from);
    orders.writeLong(to);
    orders.flush();
  }

  void await() throws IOException {
    if (process.getInputStream().read() != DONE) {
      throw new IOException("a writing process failed; its errors are in the log");
    }
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }

  /** Follows orders until its parent is gone. */
  public static void main(String[] args) throws IOException {
    long capacity = Long.parseLong(args[0]);
    boolean batched = Boolean.parseBoolean(args[1]);
    DataInputStream orders = new DataInputStream(System.in);
    for (int order = orders.read(); order == OPEN; ) {
      try (Filter filter = Contender.BLOOM.open(Path.of(orders.readUTF()), capacity, Filter.FPP)) {
        while ((order = finishAndRead(orders)) == ADD) {
          filter.addNumbers(orders.readLong(), orders.readLong(), batched);
        }
      }
    }
  }

  private static int finishAndRead(DataInputStream orders) throws IOException {
    System.out.write(DONE);
    System.out.flush();
    return orders.read();
  }
}
