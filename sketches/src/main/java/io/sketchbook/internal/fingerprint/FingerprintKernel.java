package io.sketchbook.internal.fingerprint;

import static io.sketchbook.format.internal.FingerprintLayout.FINGERPRINT_BITS;

import io.sketchbook.FilterLoad;
import io.sketchbook.Health;
import io.sketchbook.format.internal.FingerprintLayout;
import io.sketchbook.format.internal.Header;
import io.sketchbook.format.internal.Remix;
import io.sketchbook.internal.batch.Batch;
import io.sketchbook.internal.batch.Chunk;
import io.sketchbook.internal.clock.TickClock;
import io.sketchbook.internal.clock.TickClock.Reading;
import io.sketchbook.internal.fingerprint.TableChain.Change;
import io.sketchbook.internal.kernel.Host;
import io.sketchbook.internal.kernel.Kernel;
import io.sketchbook.internal.kernel.MembershipKernel;
import io.sketchbook.internal.kernel.Removals;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The kernel of a fingerprint set. A key costs one cache line and one CAS in a {@link TableChain}.
 * Nothing counts the keys: one change in some thousands, and the first of each tick, has {@link
 * Rebuilds} look at the load.
 */
public final class FingerprintKernel extends MembershipKernel implements Removals {
  /** At most this many changes pass between two looks at the load, on average. */
  private static final int MAX_CHANGES_PER_REVIEW = 16_384;

  private final TickClock clock;
  private final Rebuilds rebuilds;
  private final TableChain chain;
  private final long salt;
  private final ChunkCalls chunks;
  private final Change adding;

  /** Follows the size of the last table. A thread that sees an old value merely reviews late. */
  private int changesPerReview;

  /** The reading under which this process last recorded the time and reviewed the load. */
  private volatile @Nullable Reading reviewed;

  public FingerprintKernel(Host host, FingerprintLayout layout, InstantSource source) {
    super(host, layout);
    clock = new TickClock(layout.tickMillis(), layout.ticksToLive(), source);
    rebuilds = new Rebuilds(this, new SlotTable(0, layout, host.words), clock);
    chain = rebuilds.chain;
    salt = Remix.salt(layout.seed(), Remix.FINGERPRINTS, 0);
    chunks = new ChunkCalls(chain, salt);
    adding = layout.expires() && layout.renews() ? Change.RENEW : Change.ADD;
    changesPerReview = changesPerReview(layout.slots());
  }

  @Override
  public boolean contains(long hash) {
    long now = clock.now(chain);
    return chain.isLive(chain.tickOf(chain.first(), SlotTable.fingerprint(hash, salt)), now);
  }

  @Override
  public boolean add(long hash) {
    long now = tickForUpdate();
    if (isDue(1, hash)) {
      review(now, false); // First, since nothing may fail after a win.
    }
    if (isCrowded() && !contains(hash)) {
      admit(1, now);
    }
    return chain.update(SlotTable.fingerprint(hash, salt), adding, now, now);
  }

  @Override
  public boolean remove(long hash) {
    long now = tickForUpdate();
    if (isDue(1, hash)) {
      review(now, true);
    }
    return chain.update(SlotTable.fingerprint(hash, salt), Change.REMOVE, now, now);
  }

  @Override
  public int containsAll(Batch batch, boolean[] results) {
    return batch.inChunks(FingerprintKernel::queryChunk, this, results);
  }

  @Override
  public int addAll(Batch batch, boolean[] results) {
    long now = tickForUpdate();
    boolean isLarge = batch.size() > 2 * changesPerReview;
    // A batch that has begun was admitted, and a refusal now would cost it its wins.
    if (resume(batch) == 0 && (isCrowded() || (isLarge && !rebuilds.hasRoom(batch.size(), now)))) {
      admit(countAbsent(batch), now);
    }
    return batch.inChunks(FingerprintKernel::addChunk, this, results);
  }

  @Override
  public int removeAll(Batch batch, boolean[] results) {
    resume(batch);
    return batch.inChunks(FingerprintKernel::removeChunk, this, results);
  }

  @Override
  public FilterLoad load() {
    long now = clock.now(chain);
    long live = Census.live(chain, now, Census.EXACT);
    return new FilterLoad(
        live,
        fpp(live),
        (double) live / chain.last().slots,
        Math.max(0, rebuilds.keyLimit() - live));
  }

  @Override
  public Health health() {
    long live = Census.live(chain, clock.now(chain), Census.QUICK);
    return new Health(
        (double) live / rebuilds.keyLimit(),
        fpp(live),
        host.mayHaveLostAdds(),
        clock.instant(chain));
  }

  /** Returns the rate of false positives with this many live keys. */
  public static double fpp(long keys) {
    return Math.scalb((double) keys, -FINGERPRINT_BITS);
  }

  /** Returns when the present tick began. No key expires within a tick. */
  public Instant tickStart() {
    return Instant.ofEpochMilli(clock.read(chain).start());
  }

  @Override
  public long byteSize() {
    return chain.last().layout.byteSize();
  }

  @Override
  protected long largestFileBytes() {
    return chain.tables().stream().mapToLong(table -> table.layout.byteSize()).max().orElseThrow();
  }

  @Override
  public void verify() {
    chain.last(); // Throws if a successor is missing or damaged.
  }

  @Override
  public void resumeRebuild() {
    rebuilds.copier.start();
  }

  @Override
  public Optional<Copy> copy() {
    return Optional.of(new ChainCopy(chain, clock, (FingerprintLayout) presentLayout()));
  }

  @Override
  public Consumer<Kernel> roomCheck() {
    long[] keys = {Census.live(chain, clock.now(chain), Census.CAREFUL)};
    return source -> {
      keys[0] += newKeysIn((FingerprintKernel) source);
      if (keys[0] > rebuilds.keyLimit()) {
        throw atMaxSize(((FingerprintLayout) presentLayout()).maxBytes());
      }
    };
  }

  /** Makes room for all first: keys that come in order would otherwise fill the first segments. */
  @Override
  public void merge(Kernel source) {
    FingerprintKernel other = (FingerprintKernel) source;
    rebuilds.makeRoom(newKeysIn(other), tickForUpdate());
    long now = tickForUpdate();
    LiveKeys.visit(
        other.chain,
        other.clock.now(other.chain),
        Census.EXACT,
        (fingerprint, age) -> chain.update(fingerprint, Change.RENEW, now - age, now));
    review(now, false);
  }

  private long newKeysIn(FingerprintKernel other) {
    long now = clock.now(chain);
    long[] absent = {0};
    double share =
        LiveKeys.visit(
            other.chain,
            other.clock.now(other.chain),
            Census.CAREFUL,
            (fingerprint, age) ->
                absent[0] += chain.isLive(chain.tickOf(chain.first(), fingerprint), now) ? 0 : 1);
    return Math.round(absent[0] / share);
  }

  @SuppressWarnings("ReferenceEquality") // A reading is made anew only when it changes.
  private long tickForUpdate() {
    Reading reading = clock.read(chain);
    if (reading != reviewed) {
      reading = clock.record(chain);
      reviewed = reading;
      review(reading.tick(), true);
    }
    return reading.tick();
  }

  private void review(long now, boolean mayShrink) {
    rebuilds.review(now, mayShrink);
    int changes = changesPerReview(chain.last().slots);
    if (changes != changesPerReview) {
      changesPerReview = changes;
    }
  }

  private static int changesPerReview(long slots) {
    return (int) Math.min(slots / 128, MAX_CHANGES_PER_REVIEW);
  }

  /** Says yes about once for every {@link #changesPerReview} keys. */
  private boolean isDue(int keys, long hashes) {
    return Remix.below(Remix.respread(hashes), changesPerReview) < keys;
  }

  /** Repeats alone are always admitted. */
  private void admit(long newKeys, long now) {
    if (newKeys > 0) {
      rebuilds.makeRoom(newKeys, now);
      clearCrowded();
    }
  }

  private int countAbsent(Batch batch) {
    batch.distinct.clear();
    for (int i = 0; i < batch.size(); i++) {
      if (!contains(batch.hash(i))) {
        batch.distinct.add(batch.hash(i));
      }
    }
    return batch.distinct.size();
  }

  /** A batch that a rebuild has sent on goes on where it was, or it would lose its own wins. */
  private int resume(Batch batch) {
    long lineage = host.words.getPlain(Header.FILE_ID_OFFSET);
    batch.done = batch.doneIn == lineage ? batch.done : 0;
    batch.doneIn = lineage;
    return batch.done;
  }

  private int addChunk(Chunk chunk, boolean[] results) {
    return updateChunk(chunk, results, adding);
  }

  private int removeChunk(Chunk chunk, boolean[] results) {
    return updateChunk(chunk, results, Change.REMOVE);
  }

  private int updateChunk(Chunk chunk, boolean[] results, Change change) {
    long now = tickForUpdate();
    if (isDue(chunk.size, chunk.sumOfHashes())) {
      review(now, change == Change.REMOVE);
    }
    chunks.update(chunk, results, change, now);
    return chunk.countTrueIn(results);
  }

  private int queryChunk(Chunk chunk, boolean[] results) {
    chunks.query(chunk, clock.now(chain));
    return chunk.report(results);
  }
}
