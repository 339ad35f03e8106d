package io.sketchbook.internal.distinct;

import com.dynatrace.hash4j.distinctcount.UltraLogLog;
import io.sketchbook.format.internal.Header;
import io.sketchbook.format.internal.HyperLogLogLayout;
import io.sketchbook.format.internal.Remix;
import io.sketchbook.internal.batch.Batch;
import io.sketchbook.internal.kernel.Host;
import io.sketchbook.internal.kernel.Kernel;
import io.sketchbook.internal.kernel.KeySetKernel;

/** The kernel of a distinct counter: one set of registers. */
public final class HyperLogLogKernel extends KeySetKernel {
  private final Registers registers;

  public HyperLogLogKernel(Host host, HyperLogLogLayout layout) {
    super(host, layout);
    long salt =
        layout.seed() == 0 ? Registers.UNSALTED : Remix.salt(layout.seed(), Remix.REGISTERS, 0);
    registers = new Registers(host.words, Header.LENGTH, layout.precision(), salt);
  }

  @Override
  public boolean add(long hash) {
    return registers.add(hash);
  }

  @Override
  public int addAll(Batch batch, boolean[] results) {
    return batch.inChunks(Registers::addAll, registers, results);
  }

  @Override
  public void verify() {
    copy();
  }

  @Override
  public void merge(Kernel source) {
    registers.merge(((HyperLogLogKernel) source).copy());
  }

  UltraLogLog copy() {
    return registers.copy(host::damaged);
  }
}
