package io.sketchbook.internal.frequency;

import io.sketchbook.format.internal.TopKLayout;
import io.sketchbook.offheap.Words;

/** The counts of a plain top-K, and the candidates that it ranks by them. */
public final class Leaders {
  final CountRows rows;
  final Candidates candidates;

  Leaders(Words words, TopKLayout layout, CountRows rows) {
    this.rows = rows;
    candidates = new Candidates(words, layout.slotsOffset(), layout, rows::estimate);
  }
}
