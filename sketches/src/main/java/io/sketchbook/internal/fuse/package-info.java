/** The immutable filter: a binary fuse filter in a plain buffer, and its construction. */
@NullMarked
package io.sketchbook.internal.fuse;

import org.jspecify.annotations.NullMarked;
