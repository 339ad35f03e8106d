package io.sketchbook.cli.command;

import io.sketchbook.KeyForm;
import io.sketchbook.cli.input.CsvFormat;
import io.sketchbook.cli.input.JsonFormat;
import io.sketchbook.cli.input.LineFormat;
import io.sketchbook.cli.input.ReadOptions;
import io.sketchbook.cli.input.RecordFormat;
import io.sketchbook.cli.input.TableOptions;
import io.sketchbook.cli.option.KeyFormOption;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say how input is read, and which part of a record is its key. */
final class InputOptions {
  @Option(
      names = "--csv-column",
      paramLabel = "NAME",
      description =
          "Read a table with a header, and take keys from this column. Repeat it for a key of several.")
  private List<String> columns = new ArrayList<>();

  @Option(
      names = "--csv-record",
      description = "Read a table, and take all cells of a record as its key.")
  private boolean wholeRecord;

  @Option(
      names = "--delimiter",
      paramLabel = "CHAR",
      description = "A character, or tab. Default: the header's comma, semicolon, tab or bar.")
  private @Nullable String delimiter;

  @Option(
      names = "--quotes",
      paramLabel = "standard|none",
      description = "Whether quotes enclose cells, where a table leaves that open.")
  private TableOptions.@Nullable Quotes quotes;

  @Option(
      names = "--repeated-header",
      paramLabel = "skip|key",
      description = "What a row is that repeats the header, where a table leaves that open.")
  private TableOptions.@Nullable RepeatedHeader repeatedHeader;

  @Option(
      names = "--json-field",
      paramLabel = "NAME",
      description =
          "Read one JSON object a line, and take keys from this field, such as user.id. Repeat it for a key of several.")
  private List<String> fields = new ArrayList<>();

  @Option(
      names = "--missing",
      paramLabel = "stop|skip|pass",
      description = "What to do with a record whose key is missing or null. Default: stop.")
  private ReadOptions.Missing missing = ReadOptions.Missing.STOP;

  @Option(names = "--trim", description = "Drop the white space round each key.")
  private boolean trim;

  @Option(names = "--ignore-case", description = "Take each key in lower case.")
  private boolean ignoreCase;

  @Option(
      names = "--encoding",
      paramLabel = "CHARSET",
      description = "The input's charset, such as windows-1252. Output is UTF-8.")
  private @Nullable String encoding;

  @Option(
      names = {"-z", "--zero-terminated"},
      description = "Records end in NUL, in input and output.")
  private boolean zeroTerminated;

  boolean readsRecords() {
    return readsTables() || !fields.isEmpty() || delimiter != null;
  }

  byte terminator() {
    return (byte) (zeroTerminated ? 0 : '\n');
  }

  boolean passesKeyless() {
    return missing == ReadOptions.Missing.PASS;
  }

  ReadOptions readOptions(KeyFormOption keys) {
    if (missing != ReadOptions.Missing.STOP && !readsRecords()) {
      throw new IllegalArgumentException("--missing needs --csv-column or --json-field");
    }
    if (wholeRecord && keys.form() == KeyForm.LONG) {
      throw new IllegalArgumentException("--csv-record takes all cells as text; drop --keys");
    }
    List<KeyForm> partForms = keys.partForms(Math.max(1, columns.size() + fields.size()));
    return new ReadOptions(charset(), terminator(), trim, ignoreCase, missing, partForms);
  }

  /** Returns the format, with groups from a column or field if one is named. */
  RecordFormat format(@Nullable String group) {
    if (readsTables() && !fields.isEmpty()) {
      throw new IllegalArgumentException("give --csv-column or --json-field, not both");
    } else if (readsTables()) {
      return tables(group);
    } else if (delimiter != null || quotes != null || repeatedHeader != null) {
      String option =
          delimiter != null ? "--delimiter" : quotes != null ? "--quotes" : "--repeated-header";
      throw new IllegalArgumentException(option + " needs --csv-column");
    }
    return fields.isEmpty() ? new LineFormat() : new JsonFormat(with(fields, group));
  }

  private boolean readsTables() {
    return wholeRecord || !columns.isEmpty();
  }

  private RecordFormat tables(@Nullable String group) {
    if (wholeRecord && (!columns.isEmpty() || group != null)) {
      throw new IllegalArgumentException(
          "--csv-record takes all columns, so it goes with no --csv-column or --by");
    } else if (zeroTerminated) {
      throw new IllegalArgumentException(
          "-z is for lines and JSON; a table's rows end in newlines");
    }
    return new CsvFormat(
        new TableOptions(with(columns, group), parseDelimiter(), quotes, repeatedHeader));
  }

  private static List<String> with(List<String> names, @Nullable String group) {
    return Stream.concat(names.stream(), Stream.ofNullable(group)).toList();
  }

  private @Nullable Byte parseDelimiter() {
    if (delimiter == null) {
      return null;
    } else if (delimiter.equalsIgnoreCase("tab") || delimiter.equals("\\t")) {
      return '\t';
    } else if (!delimiter.matches("[\\p{ASCII}&&[^\"\r\n]]")) {
      throw new IllegalArgumentException(
          "--delimiter is '"
              + delimiter
              + "', but must be tab or one ASCII character, and no quote");
    }
    return (byte) delimiter.charAt(0);
  }

  private @Nullable Charset charset() {
    try {
      return encoding == null ? null : Charset.forName(encoding);
    } catch (IllegalArgumentException unknown) {
      throw new IllegalArgumentException(
          "--encoding is '"
              + encoding
              + "', which is no charset; try windows-1252, UTF-16LE or Shift_JIS",
          unknown);
    }
  }
}
