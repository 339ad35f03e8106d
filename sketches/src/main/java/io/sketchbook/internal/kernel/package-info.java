/** What every kind of sketch implements, and the little that it may ask of its surroundings. */
@NullMarked
package io.sketchbook.internal.kernel;

import org.jspecify.annotations.NullMarked;
