/** Reads messages from an Agrona ring buffer in batches, such that a kill loses none. */
@NullMarked
package io.sketchbook.internal.ingest;

import org.jspecify.annotations.NullMarked;
