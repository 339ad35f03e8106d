package io.sketchbook.offheap;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.MappedByteBuffer;

/**
 * The calls of {@code sun.misc.Unsafe} that {@link BufferWords} needs, none of which checks its
 * address. They go through constant method handles, which the JIT inlines, because javac has a
 * warning for that class which cannot be suppressed.
 */
final class RawMemory {
  private static final Object UNSAFE = unsafe();

  private static final MethodHandle GET = find("getLong", long.class, long.class);
  private static final MethodHandle SET = find("putLong", void.class, long.class, long.class);
  private static final MethodHandle GET_VOLATILE =
      find("getLongVolatile", long.class, Object.class, long.class);
  private static final MethodHandle COMPARE_AND_SET =
      find("compareAndSwapLong", boolean.class, Object.class, long.class, long.class, long.class);
  private static final MethodHandle GET_AND_ADD =
      find("getAndAddLong", long.class, Object.class, long.class, long.class);
  private static final MethodHandle FIELD_OFFSET =
      find("objectFieldOffset", long.class, Field.class);
  private static final MethodHandle FREE = find("invokeCleaner", void.class, ByteBuffer.class);

  private RawMemory() {}

  static long get(long address) {
    try {
      return (long) GET.invokeExact(address);
    } catch (Throwable e) {
      throw unchecked(e);
    }
  }

  static void set(long address, long value) {
    try {
      SET.invokeExact(address, value);
    } catch (Throwable e) {
      throw unchecked(e);
    }
  }

  static long getVolatile(long address) {
    try {
      return (long) GET_VOLATILE.invokeExact((Object) null, address);
    } catch (Throwable e) {
      throw unchecked(e);
    }
  }

  static boolean compareAndSet(long address, long expected, long value) {
    try {
      return (boolean) COMPARE_AND_SET.invokeExact((Object) null, address, expected, value);
    } catch (Throwable e) {
      throw unchecked(e);
    }
  }

  static long getAndAdd(long address, long delta) {
    try {
      return (long) GET_AND_ADD.invokeExact((Object) null, address, delta);
    } catch (Throwable e) {
      throw unchecked(e);
    }
  }

  static long addressOf(MappedByteBuffer buffer) {
    try {
      long field = (long) FIELD_OFFSET.invokeExact(Buffer.class.getDeclaredField("address"));
      return (long) GET_VOLATILE.invokeExact((Object) buffer, field);
    } catch (Throwable e) {
      throw unchecked(e);
    }
  }

  static void unmap(MappedByteBuffer buffer) {
    try {
      FREE.invokeExact((ByteBuffer) buffer);
    } catch (Throwable e) {
      throw unchecked(e);
    }
  }

  private static Object unsafe() {
    try {
      Field instance = Class.forName("sun.misc.Unsafe").getDeclaredField("theUnsafe");
      instance.setAccessible(true);
      return instance.get(null);
    } catch (ReflectiveOperationException e) {
      throw unchecked(e);
    }
  }

  private static MethodHandle find(String name, Class<?> result, Class<?>... parameters) {
    try {
      return MethodHandles.publicLookup()
          .findVirtual(UNSAFE.getClass(), name, MethodType.methodType(result, parameters))
          .bindTo(UNSAFE);
    } catch (ReflectiveOperationException e) {
      throw unchecked(e);
    }
  }

  private static Error unchecked(Throwable failure) {
    return failure instanceof Error error
        ? error
        : new LinkageError("mapping a file as buffers needs the module jdk.unsupported", failure);
  }
}
