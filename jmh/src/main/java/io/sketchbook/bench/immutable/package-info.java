/** Times the immutable filter beside other filters that are built once from known keys. */
@NullMarked
package io.sketchbook.bench.immutable;

import org.jspecify.annotations.NullMarked;
