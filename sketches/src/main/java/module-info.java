/**
 * Probabilistic sketches in memory-mapped files, which many processes share without locks. Start at
 * {@link io.sketchbook.SketchStore}.
 */
module io.sketchbook {
  // It brings Agrona's and Chronicle's buffers, which can be keys, and JSpecify's annotations.
  requires transitive io.sketchbook.format;
  requires com.dynatrace.hash4j;
  requires io.sketchbook.offheap;

  exports io.sketchbook;
}
