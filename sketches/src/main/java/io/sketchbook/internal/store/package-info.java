/**
 * The sketches that a process has open: mapping and evicting them, following them through a
 * replacement, and the work on whole sketches, such as merges and snapshots. It knows no kind.
 */
@NullMarked
package io.sketchbook.internal.store;

import org.jspecify.annotations.NullMarked;
