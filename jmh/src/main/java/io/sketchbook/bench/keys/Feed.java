package io.sketchbook.bench.keys;

import java.io.IOException;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/** The JMH parameters that {@link Calls} sets. */
@State(Scope.Thread)
@SuppressWarnings("NullAway.Init") // JMH sets the fields.
public abstract class Feed {
  @Param("URLS")
  public Input input;

  @Param("LONG")
  public Form form;

  @Param("false")
  public boolean batched;

  @Param("false")
  public boolean mixed;

  /** Comes before any other use of the library, so that the JIT's profiles hold the mixture. */
  protected final void mixIfAsked() throws IOException {
    if (mixed) {
      Mixture.run();
    }
  }
}
