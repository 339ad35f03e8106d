package io.sketchbook.support;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sketchbook.Sketch;
import io.sketchbook.SketchStore;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicLong;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.BeforeEach;

/** A store whose clock stands still until a test moves it. */
public abstract class SpecimenFixture extends StoreFixture {
  private final AtomicLong generations = new AtomicLong();

  @BeforeEach
  final void stopTheClock() {
    store.close();
    store = openAnother(directory).open();
  }

  public final SketchStore.Builder openAnother(Path root) {
    return SketchStore.builder(root)
        .clock(() -> Specimen.NOW.plus(Specimen.GENERATION.multipliedBy(generations.get())));
  }

  public final void beginNextGeneration() {
    generations.incrementAndGet();
  }

  /** Opens a copy of the golden file. */
  public final Sketch golden(Specimen specimen) throws IOException {
    Golden.install(specimen, directory);
    return store.open(Specimen.NAME, Sketch.class);
  }

  public static void assertDiskIsFull(ThrowingCallable call, Path file) {
    assertThatThrownBy(call)
        .isInstanceOf(UncheckedIOException.class)
        .hasMessageContainingAll(file.toString(), "the disk is full");
  }
}
