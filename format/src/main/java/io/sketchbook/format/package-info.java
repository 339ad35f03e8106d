/**
 * How a key becomes the hash that every sketch works from, and the exception for bytes that are not
 * a sketch.
 */
@NullMarked
package io.sketchbook.format;

import org.jspecify.annotations.NullMarked;
