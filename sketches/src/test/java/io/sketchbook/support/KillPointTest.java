package io.sketchbook.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Method;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class KillPointTest {
  @ParameterizedTest
  @EnumSource
  void everyKillPointNamesAMethodThatExists(KillPoint point) throws ClassNotFoundException {
    assertThat(Class.forName(point.className).getDeclaredMethods())
        .extracting(Method::getName)
        .contains(point.method);
  }
}
