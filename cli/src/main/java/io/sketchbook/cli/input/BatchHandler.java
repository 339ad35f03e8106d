package io.sketchbook.cli.input;

import java.io.IOException;

/** What a command does with the batches that {@code KeyReader} reads. */
public interface BatchHandler {
  /**
   * Works on a batch before {@link #handle} gets it, perhaps while another thread does the same.
   */
  default void prepare(RecordBatch batch) {}

  /** Works on a batch, which is valid only during the call. */
  void handle(RecordBatch batch) throws IOException;

  /**
   * Offers a batch to the reading thread, which would otherwise wait for {@link #handle} to catch
   * up. Only work that is thread-safe, and for which order does not matter, can accept.
   *
   * @return whether the batch is done with, so that {@link #handle} does not get it
   */
  default boolean handleOutOfTurn(RecordBatch batch) {
    return false;
  }

  /** Works while no input comes, and says whether to be called again if that goes on. */
  default boolean whileIdle() throws IOException {
    return false;
  }
}
