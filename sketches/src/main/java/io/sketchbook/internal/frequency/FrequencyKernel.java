package io.sketchbook.internal.frequency;

import io.sketchbook.format.KeyHash;
import io.sketchbook.format.internal.Layout;
import io.sketchbook.format.internal.Remix;
import io.sketchbook.format.internal.keys.KeyBytes;
import io.sketchbook.internal.batch.Batch;
import io.sketchbook.internal.batch.KeptKeys;
import io.sketchbook.internal.kernel.Host;
import io.sketchbook.internal.kernel.Kernel;

/** A kernel that estimates how often each key came, and never too low. */
public abstract class FrequencyKernel extends Kernel {
  private static final int OVERCOUNT_PROBES = 1024;

  FrequencyKernel(Host host, Layout layout) {
    super(host, layout);
  }

  /**
   * Counts a key, whose bytes are given as {@link KeyBytes#byteOf} takes them, and estimates it.
   */
  public abstract long add(long hash, long count, Object key, long offset, long length);

  /** Counts each key once, and returns how many there were. */
  public abstract int addAll(Batch batch);

  public abstract long estimate(long hash);

  /** Puts the estimate for each key at its index in results, and returns how many there were. */
  public abstract int estimateAll(Batch batch, long[] results);

  public abstract long total();

  final long rowSalt() {
    return Remix.salt(layout.seed(), Remix.COUNT_ROWS, 0);
  }

  /** Estimates by how much a key is over-counted, from the estimates of keys that never came. */
  final double meanOvercount() {
    long salt = rowSalt();
    double sum = 0;
    for (int probe = 0; probe < OVERCOUNT_PROBES; probe++) {
      sum += (double) estimate(KeyHash.of(~salt + probe));
    }
    return sum / OVERCOUNT_PROBES;
  }

  /**
   * Throws if a key is too long to keep. Returns false only if the host is no longer live, so that
   * the caller will add elsewhere.
   */
  final boolean admits(long keyBytes, int maxKeyBytes) {
    if (keyBytes > maxKeyBytes && !host.isLive()) {
      return false;
    }
    KeptKeys.requireLength(keyBytes, maxKeyBytes);
    return true;
  }

  final boolean admitsAll(Batch batch, int maxKeyBytes) {
    return admits(batch.keptKeys().lengthBeyond(maxKeyBytes, batch.size()), maxKeyBytes);
  }
}
