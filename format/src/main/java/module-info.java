/** How a key becomes a hash, and what the bytes of a sketch file mean. */
// The module that this one exports to is compiled later. Agrona and Chronicle are automatic
// modules.
@SuppressWarnings({"module", "requires-automatic", "requires-transitive-automatic"})
module io.sketchbook.format {
  // Their buffers can be keys.
  requires transitive chronicle.bytes;
  requires transitive org.agrona;
  requires com.dynatrace.hash4j;
  requires static transitive org.jspecify;

  exports io.sketchbook.format;
  exports io.sketchbook.format.internal to
      io.sketchbook;
  exports io.sketchbook.format.internal.keys to
      io.sketchbook;
}
