/**
 * Sketches in memory-mapped files that many threads and processes update at once. Start at {@link
 * io.sketchbook.SketchStore}.
 *
 * <p>Each kind of sketch has a spec, which sizes it, and a handle, through which a program uses it.
 * Failures of the file system are {@link java.io.UncheckedIOException}s.
 */
@NullMarked
package io.sketchbook;

import org.jspecify.annotations.NullMarked;
