package io.sketchbook.stress;

/** The workloads, and how many steps the writers take together in a round of each. */
enum Kind {
  BLOOM(1024),
  BLOOM_WITH_CLAIMS(512),
  SCALABLE(256),
  COUNTING(512),
  EXPIRING(1024),
  HYPER_LOG_LOG(256),
  KEYED_HYPER_LOG_LOG(256),
  COUNT_MIN(512),
  CONSERVATIVE(1024),
  TOP_K(512),
  MERGE(8),
  RING(12),
  REPLACE(48),
  SET(1024),
  SET_WITH_REMOVES(1024),
  SET_WITH_TIME_TO_LIVE(1024),
  SLIDING_HYPER_LOG_LOG(256),
  SLIDING_COUNT_MIN(256),
  SLIDING_TOP_K(256);

  final int steps;

  Kind(int steps) {
    this.steps = steps;
  }

  boolean isFingerprintSet() {
    return this == SET || this == SET_WITH_REMOVES || this == SET_WITH_TIME_TO_LIVE;
  }

  boolean isSliding() {
    return this == SLIDING_HYPER_LOG_LOG || this == SLIDING_COUNT_MIN || this == SLIDING_TOP_K;
  }

  Workload<?> open(Seat seat) {
    return switch (this) {
      case BLOOM -> new BloomWorkload(seat, 1e-2);
      case BLOOM_WITH_CLAIMS -> new BloomWorkload(seat, 1e-5);
      case SCALABLE -> new ScalableWorkload(seat);
      case COUNTING -> new CountingWorkload(seat);
      case EXPIRING -> new ExpiringWorkload(seat);
      case HYPER_LOG_LOG -> new HyperLogLogWorkload(seat);
      case KEYED_HYPER_LOG_LOG -> new KeyedWorkload(seat);
      case COUNT_MIN -> new CountMinWorkload(seat, CountMinWorkload.PLAIN);
      case CONSERVATIVE -> new CountMinWorkload(seat, CountMinWorkload.PLAIN.conservative());
      case TOP_K -> new TopKWorkload(seat);
      case MERGE -> new MergeWorkload(seat);
      case RING -> new RingWorkload(seat);
      case REPLACE -> new ReplaceWorkload(seat);
      case SET -> new FingerprintWorkload(seat);
      case SET_WITH_REMOVES -> new RemovalWorkload(seat);
      case SET_WITH_TIME_TO_LIVE -> new TimeToLiveWorkload(seat);
      case SLIDING_HYPER_LOG_LOG -> new SlidingHyperLogLogWorkload(seat);
      case SLIDING_COUNT_MIN ->
          new SlidingCountsWorkload<>(
              seat,
              CountMinWorkload.PLAIN
                  .sliding(SlidingWorkload.WINDOW)
                  .withSlices(SlidingWorkload.SLICES));
      case SLIDING_TOP_K -> new SlidingTopKWorkload(seat);
    };
  }
}
