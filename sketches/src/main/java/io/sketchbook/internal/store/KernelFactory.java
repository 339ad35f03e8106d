package io.sketchbook.internal.store;

import io.sketchbook.format.internal.Layout;
import io.sketchbook.internal.kernel.Host;
import io.sketchbook.internal.kernel.Kernel;

/** Makes the kernel for a layout, so that the store need know no kind of sketch. */
public interface KernelFactory {
  Kernel create(Host host, Layout layout);
}
