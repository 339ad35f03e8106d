/**
 * What the API is built on. No package below this one is exported, and any release may change them.
 *
 * <p>Each uses only those after it: {@code store}, {@code ingest}; {@code file}; the algorithms
 * {@code filter}, {@code distinct}, {@code frequency} and {@code hashring}, which do not know each
 * other; {@code kernel}; {@code batch}, {@code clock}.
 */
@NullMarked
package io.sketchbook.internal;

import org.jspecify.annotations.NullMarked;
