package io.sketchbook;

import java.time.Instant;
import java.util.Optional;

/**
 * How full and how accurate a sketch is, as {@link Sketch#health} reports it. It comes from a
 * sample of fixed size, so the figures of a large sketch are estimates, within about 1% for its
 * fullness.
 *
 * @param fullness for a filter, the keys that it holds as a fraction of the most that it can take.
 *     At 1 it refuses new keys, unless it allows overfill. A filter that grows counts all that its
 *     maximum size allows. It is 0 for the other kinds, which never fill up
 * @param error for a filter, its present false-positive rate. For a HyperLogLog, its relative
 *     standard error. For a Count-Min or a top-K, by how much it now over-counts a key on average.
 *     For a hash ring, 0
 * @param mayHaveLostAdds whether a power loss or a failed write may have cost the sketch some adds
 * @param time for a sketch that forgets, the time as it sees it: that of the store's clock or, if a
 *     writer's clock was far ahead of that, the writer's. It is empty for the other kinds
 */
public record Health(
    double fullness, double error, boolean mayHaveLostAdds, Optional<Instant> time) {}
