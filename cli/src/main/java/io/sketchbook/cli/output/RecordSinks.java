package io.sketchbook.cli.output;

/** Chooses a sink by what standard output is: a file, a pipe, a socket or a plain stream. */
public final class RecordSinks {
  private RecordSinks() {}

  /** Returns the sink that suits this process's standard output. */
  public static RecordSink of(StandardOutput out) {
    Destination destination = new Destination();
    return switch (destination.type()) {
      case FILE -> new FileSink(out, destination);
      case PIPE -> new PipeSink(out, destination, PipeWatch.ifPossible());
      case SOCKET -> new PipeSink(out, destination, null);
      case OTHER -> new RecordSink(out);
    };
  }
}
