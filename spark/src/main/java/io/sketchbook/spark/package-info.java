/**
 * Builds and queries sketches on Apache Spark. {@link io.sketchbook.spark.SparkSketches} is the
 * whole API.
 */
@NullMarked
package io.sketchbook.spark;

import org.jspecify.annotations.NullMarked;
