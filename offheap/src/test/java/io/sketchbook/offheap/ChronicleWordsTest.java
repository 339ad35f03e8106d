package io.sketchbook.offheap;

class ChronicleWordsTest extends WordsContract {
  ChronicleWordsTest() {
    super(Mapping.CHRONICLE);
  }
}
