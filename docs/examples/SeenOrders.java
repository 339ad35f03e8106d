package examples;

import io.sketchbook.BloomFilter;
import io.sketchbook.Health;
import io.sketchbook.Key;
import io.sketchbook.SketchStore;
import java.util.UUID;

/** A component of a service that handles each order of each tenant at most once. */
public final class SeenOrders {
  private static final String NAME = "orders";
  private static final ThreadLocal<Key> KEYS = ThreadLocal.withInitial(Key::new);

  private final BloomFilter seen;

  public SeenOrders(SketchStore store, long expectedOrders) {
    seen = store.bloom(NAME, expectedOrders, 1e-9);
  }

  /** Returns true to at most one caller for each order of a tenant, in any process. */
  public boolean isNew(String tenant, UUID order) {
    return seen.add(KEYS.get().clear().add(tenant).add(order));
  }

  /** Says false early enough to resize the filter before it refuses orders. */
  public boolean isHealthy() {
    Health health = seen.health();
    return health.fullness() < 0.9 && !health.mayHaveLostAdds();
  }

  /** Puts a larger filter in the place of the live one, while the service runs. */
  public static void resize(SketchStore store, long expectedOrders, Iterable<Key> allOrders) {
    BloomFilter larger = store.bloom(NAME + ".larger", expectedOrders, 1e-9);
    allOrders.forEach(larger::add);
    store.replace(NAME, NAME + ".larger");
  }
}
