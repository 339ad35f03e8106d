package examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;

import io.sketchbook.ImmutableFilter;
import io.sketchbook.format.KeyHash;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Keeps a filter in the footer of each of 5,000 table files, so that a lookup reads only the tables
 * that matter. A file is its rows, then their filter, then the filter's length in 4 bytes.
 */
public final class TableFilters {
  private static final int ROWS = 1_000;

  private record Table(Path file, ImmutableFilter filter) {}

  private TableFilters() {}

  public static void main(String[] args) throws IOException {
    Path directory = Files.createDirectories(Path.of(args[0]));
    int count = args.length > 1 ? Integer.parseInt(args[1]) : 5_000;

    List<Table> tables = new ArrayList<>();
    for (int table = 0; table < count; table++) {
      Path file = directory.resolve(table + ".table");
      write(
          file,
          IntStream.range(table * ROWS, (table + 1) * ROWS).mapToObj(i -> "order-" + i).toList());
      tables.add(open(file));
    }

    for (String key : List.of("order-42", "order-" + (count * ROWS - 1), "order-none")) {
      System.out.println(key + " may be in " + tablesToRead(tables, key));
    }
  }

  private static void write(Path file, List<String> keys) throws IOException {
    // A lookup asks every filter, so at this rate one in 200 reads a table in vain.
    ImmutableFilter.Builder builder = ImmutableFilter.builder(1e-6);
    keys.forEach(builder::add);
    ByteBuffer filter = builder.build();
    int length = filter.remaining();

    Files.deleteIfExists(file); // A reader may have mapped it, so it must not be overwritten.
    Files.write(file, keys, UTF_8);
    ByteBuffer footer = ByteBuffer.allocate(length + Integer.BYTES).put(filter).putInt(length);
    Files.write(file, footer.array(), APPEND);
  }

  /** Maps the filter where it lies, in any process, and throws if its bytes are damaged. */
  private static Table open(Path file) throws IOException {
    try (RandomAccessFile table = new RandomAccessFile(file.toFile(), "r")) {
      long filterEnd = table.length() - Integer.BYTES;
      table.seek(filterEnd);
      int length = table.readInt();
      return new Table(file, ImmutableFilter.map(file, filterEnd - length, length));
    }
  }

  private static List<Path> tablesToRead(List<Table> tables, String key) {
    long hash = KeyHash.of(key); // Once, for all the filters.
    return tables.stream()
        .filter(table -> table.filter().mightContainHash(hash))
        .map(table -> table.file().getFileName())
        .toList();
  }
}
