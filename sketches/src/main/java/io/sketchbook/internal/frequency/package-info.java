/**
 * Counts how often each key came: the rows of a Count-Min sketch, and the candidates and ranking of
 * a top-K.
 */
@NullMarked
package io.sketchbook.internal.frequency;

import org.jspecify.annotations.NullMarked;
