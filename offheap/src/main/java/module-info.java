/** Files as atomic words. Internal to Sketchbook. */
// The module that this one exports to is compiled later, and Agrona is an automatic module.
@SuppressWarnings({"module", "requires-automatic"})
module io.sketchbook.offheap {
  requires java.management;
  requires jdk.unsupported;
  requires org.agrona;
  requires static transitive org.jspecify;

  exports io.sketchbook.offheap to
      io.sketchbook;
}
