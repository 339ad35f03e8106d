/** The hashes of many keys, and the working space in which a kernel overlaps their cache misses. */
@NullMarked
package io.sketchbook.internal.batch;

import org.jspecify.annotations.NullMarked;
