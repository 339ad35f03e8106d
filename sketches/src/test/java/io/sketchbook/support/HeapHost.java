package io.sketchbook.support;

import io.sketchbook.format.SketchFormatException;
import io.sketchbook.internal.kernel.Extents;
import io.sketchbook.internal.kernel.Host;
import io.sketchbook.internal.kernel.Successors;
import io.sketchbook.offheap.Words;
import java.util.function.BooleanSupplier;

/** The host of a kernel that needs words alone. It fails a test that asks for a lock or a file. */
public final class HeapHost extends Host {
  public HeapHost(Words words) {
    super(words);
  }

  @Override
  public long knownState() {
    return 0;
  }

  @Override
  public boolean isLive() {
    return true;
  }

  @Override
  public boolean mayHaveLostAdds() {
    return false;
  }

  @Override
  public void requireWriterMark() {}

  @Override
  public boolean isPrivate() {
    return false;
  }

  @Override
  public boolean tryUpkeep(String verb, BooleanSupplier work) {
    throw new AssertionError("the kernel took a lock to " + verb);
  }

  @Override
  public void upkeep(String verb, Runnable work) {
    throw new AssertionError("the kernel took a lock to " + verb);
  }

  @Override
  public Extents extents(Extents.Reader reader) {
    throw new AssertionError("the kernel asked to grow");
  }

  @Override
  public Successors successors() {
    throw new AssertionError("the kernel asked for another file");
  }

  @Override
  public SketchFormatException damaged(String cause) {
    throw new AssertionError("the kernel found damage: " + cause);
  }
}
