package io.sketchbook.bench.keys;

/** The types that a key can be passed as. {@link #LONG} keys are numbers, whatever the input. */
public enum Form {
  LONG("`long`"),
  STRING("`String`"),
  BYTES("`byte[]`"),
  SLICE("slices of `byte[]`"),
  BYTE_BUFFER("direct `ByteBuffer`"),
  DIRECT_BUFFER("Agrona `DirectBuffer`"),
  BYTES_STORE("Chronicle `BytesStore`"),
  HASH("ready hashes");

  final String title;

  Form(String title) {
    this.title = title;
  }

  /** Returns the form that comes nearest among those that peers take. */
  Form forPeers() {
    return switch (this) {
      case LONG, HASH -> LONG;
      case STRING -> STRING;
      default -> BYTES;
    };
  }
}
