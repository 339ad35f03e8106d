/**
 * A file as atomic 64-bit words: create, map, grow, lock, sync, unmap. Knows no sketch.
 *
 * <p>Internal to Sketchbook: any release may change it.
 */
@NullMarked
package io.sketchbook.offheap;

import org.jspecify.annotations.NullMarked;
