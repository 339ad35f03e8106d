package io.sketchbook.bench.keys;

import io.sketchbook.bench.harness.Entrant;

/**
 * Which keys an entrant gets, and how.
 *
 * @param mixed whether its JVM has first run the {@link Mixture}
 */
public record Calls(Input input, Form form, boolean batched, boolean mixed) {
  public static final Calls LONG = of(Input.URLS, Form.LONG);
  public static final Calls BATCH = LONG.inBatches();
  public static final Calls URL = of(Input.URLS, Form.STRING);

  public static Calls of(Input input, Form form) {
    return new Calls(input, form, false, false);
  }

  public Calls inBatches() {
    return new Calls(input, form, true, mixed);
  }

  public Calls inMixedUse() {
    return new Calls(input, form, batched, true);
  }

  /** Returns the same keys as a peer can take them. */
  public Calls forPeers() {
    return of(input, form.forPeers());
  }

  public String title() {
    return (form == Form.LONG ? "`long` keys" : input.title + " as " + form.title)
        + (batched ? " in batches" : "");
  }

  /** Starts an entrant whose benchmark has a {@link Feed}. */
  public Entrant entrant(String name, Class<?> benchmark) {
    return Entrant.of(name + (batched ? ", batches" : "") + (mixed ? ", mixed use" : ""), benchmark)
        .with("input", input)
        .with("form", form)
        .with("batched", batched)
        .with("mixed", mixed);
  }
}
