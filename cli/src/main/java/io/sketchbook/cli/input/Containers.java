package io.sketchbook.cli.input;

import java.io.IOException;

/** Knows the files that hold no text of their own, so that none is taken for lines of keys. */
final class Containers {
  private static final String WORKBOOK = "; save the sheet as CSV";
  private static final String UNPACK = "; unpack it, and give the files in it";
  private static final String EXPORT = "; export it as CSV or JSON lines";

  /** Each signature has bytes that text does not, and is followed by what to say. */
  private static final String[][] SIGNATURES = {
    {"PK\3\4", "a zip archive, or a workbook such as .xlsx; unzip it, or save the sheet as CSV"},
    {"PK\5\6", "a zip archive" + UNPACK},
    {"\u00d0\u00cf\u0011\u00e0\u00a1\u00b1", "an Office file, such as an .xls workbook" + WORKBOOK},
    {"7z\u00bc\u00af", "a 7z archive" + UNPACK},
    {"Rar!\u001a\7", "a rar archive" + UNPACK},
    {"\4\"M\u0018", "compressed with lz4; pipe it through lz4cat"},
    {"LZIP\1", "compressed with lzip; pipe it through lzip -dc"},
    {"]\0\0", "compressed with lzma; pipe it through lzcat"},
    {"\u0089LZO\0", "compressed with lzop; pipe it through lzop -dc"},
    {"\u001f\u009d", "compressed with compress; pipe it through zcat"},
    {"\u00ff\6\0\0sNaPpY", "compressed with Snappy; decompress it first"},
    {"PAR1\u0015", "a Parquet file" + EXPORT},
    {"Obj\1", "an Avro file" + EXPORT},
    {"ARROW1\0\0", "an Arrow file" + EXPORT},
    {"SQLite format 3\0", "an SQLite database" + EXPORT},
  };

  private static final int TAR_SIGNATURE_OFFSET = 257;

  private Containers() {}

  static void refuse(Lookahead in) throws IOException {
    for (String[] container : SIGNATURES) {
      if (in.startsWith(container[0])) {
        throw new IOException("it is " + container[1]);
      }
    }
    // A tar is written in blocks, so its signature comes with its first byte.
    String block = in.arrived(512);
    if (block.startsWith("ustar\0", TAR_SIGNATURE_OFFSET)
        || block.startsWith("ustar  \0", TAR_SIGNATURE_OFFSET)) {
      throw new IOException("it is a tar archive" + UNPACK + ", or pipe it through tar -xO");
    }
  }
}
