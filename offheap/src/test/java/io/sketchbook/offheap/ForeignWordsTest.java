package io.sketchbook.offheap;

import org.junit.jupiter.api.condition.EnabledForJreRange;

@EnabledForJreRange(minVersion = 22, disabledReason = "java.lang.foreign needs Java 22")
class ForeignWordsTest extends WordsContract {
  ForeignWordsTest() {
    super(Mapping.FOREIGN);
  }
}
