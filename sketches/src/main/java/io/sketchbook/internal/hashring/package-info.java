/** Consistent hashing: the nodes of a ring, its points, and the look-up of a key. */
@NullMarked
package io.sketchbook.internal.hashring;

import org.jspecify.annotations.NullMarked;
