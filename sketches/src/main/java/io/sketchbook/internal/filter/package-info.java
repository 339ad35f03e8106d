/**
 * The Bloom filters: tables of bits and of counters, who wins a new key, stages, generations, load
 * and sizing.
 */
@NullMarked
package io.sketchbook.internal.filter;

import org.jspecify.annotations.NullMarked;
