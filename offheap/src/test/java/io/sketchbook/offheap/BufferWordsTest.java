package io.sketchbook.offheap;

class BufferWordsTest extends WordsContract {
  BufferWordsTest() {
    super(Mapping.BUFFER);
  }
}
