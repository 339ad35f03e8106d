package io.sketchbook.manual;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import examples.SeenOrders;
import io.sketchbook.Key;
import io.sketchbook.SketchStore;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class ServicePageTest {
  @Test
  void aServiceTurnsUnhealthyBeforeItRefusesAndGoesOnAfterAResize() {
    try (SketchStore store = SketchStore.temporary()) {
      SeenOrders orders = new SeenOrders(store, 1000);
      List<Key> all = new ArrayList<>();
      while (orders.isHealthy()) {
        UUID order = new UUID(0, all.size());
        assertThat(orders.isNew("acme", order)).isTrue();
        all.add(new Key().add("acme").add(order));
      }
      assertThat(all).hasSizeGreaterThan(1000);
      assertThatIllegalArgumentException().isThrownBy(() -> new SeenOrders(store, 10_000));

      SeenOrders.resize(store, 10_000, all);

      for (SeenOrders restarted :
          List.of(orders, new SeenOrders(store, 10_000), new SeenOrders(store, 1000))) {
        assertThat(restarted.isHealthy()).isTrue();
        assertThat(restarted.isNew("acme", new UUID(0, 7))).isFalse();
      }
    }
  }
}
