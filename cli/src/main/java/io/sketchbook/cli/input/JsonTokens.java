package io.sketchbook.cli.input;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.HexFormat;
import java.util.stream.Stream;

/**
 * Checks the tokens of JSON records, and finds their ends. It works in their bytes, so a value that
 * is no key is never decoded or copied. No token has a NUL, so the one behind each record ends
 * every search.
 */
final class JsonTokens {
  static final String REMEDY = "; give one JSON object a line, as jq -c does";

  /** Python writes NaN and Infinity. */
  private static final byte[][] WORDS =
      Stream.of(
              "null", "true", "false", "NaN", "Infinity", "-Infinity", "+Infinity", "-INF", "+INF")
          .map(word -> word.getBytes(US_ASCII))
          .toArray(byte[][]::new);

  private static final String ESCAPES = "\"\\/bfnrt";
  private static final String ESCAPED = "\"\\/\b\f\n\r\t";
  private static final int HEX_ESCAPE_BYTES = 6;

  private final RawRecords records;
  private final byte[] text;
  private int lastEscape = -1;

  JsonTokens(RawRecords records) {
    this.records = records;
    text = records.text();
  }

  int afterSpace(int from) {
    int at = from;
    while (text[at] <= ' '
        && (text[at] == ' ' || text[at] == '\t' || text[at] == '\r' || text[at] == '\n')) {
      at++;
    }
    return at;
  }

  /** Requires a comma or a colon, and returns the offset of the token behind it. */
  int after(char separator, int from) {
    int at = text[from] == separator ? from : afterSpace(from);
    if (text[at] != separator) {
      throw invalid(at);
    }
    return afterSpace(at + 1);
  }

  /** Returns the offset behind a string, a number or a word. */
  int endOfScalar(int start) {
    if (text[start] == '"') {
      return endOfString(start);
    }
    int first = text[start] == '-' ? start + 1 : start;
    return isDigit(first) ? endOfNumber(first) : endOfWord(start);
  }

  int endOfString(int start) {
    if (text[start] != '"') {
      throw invalid(start);
    }
    int at = Bytes.findUnplain(text, start + 1, /* orNonAscii= */ true);
    return text[at] == '"' ? at + 1 : endOfUnplainString(at);
  }

  /** Says whether the string that was read last, and starts at this offset, has a backslash. */
  boolean hasEscapes(int start) {
    return lastEscape > start;
  }

  /** Sets a value to the text of the scalar that was read last: a string's UTF-8, or as written. */
  void copyTo(Values values, int index, int start, int end) {
    if (text[start] != '"') {
      values.set(index, text, start, end - start);
    } else if (!hasEscapes(start)) {
      values.set(index, text, start + 1, end - start - 2);
    } else {
      int from = values.reserve(end - start);
      values.setCopied(index, unescape(start + 1, end - 1, values.copies(), from));
    }
  }

  private int endOfUnplainString(int from) {
    int at = Bytes.findUnplain(text, from, false);
    while (text[at] == '\\') {
      lastEscape = at;
      at = Bytes.findUnplain(text, endOfEscape(at), false);
    }
    if (text[at] != '"' || !Bytes.hasWholeCharacters(text, from, at)) {
      throw invalid(at);
    }
    return at + 1;
  }

  private int endOfEscape(int start) {
    if (text[start + 1] == 'u' && hexAt(start + 2) >= 0) {
      return start + HEX_ESCAPE_BYTES;
    } else if (ESCAPES.indexOf(text[start + 1] & 0xFF) < 0) {
      throw invalid(start + 1);
    }
    return start + 2;
  }

  /** Returns the number that four hexadecimal digits spell, or -1. */
  private int hexAt(int start) {
    int number = 0;
    for (int i = 0; i < 4; i++) {
      int digit = text[start + i] & 0xFF;
      number = number << 4 | (HexFormat.isHexDigit(digit) ? HexFormat.fromHexDigit(digit) : -1);
    }
    return Math.max(-1, number);
  }

  private int unescape(int from, int to, byte[] into, int offset) {
    int end = offset;
    for (int at = from; at < to; ) {
      if (text[at] != '\\') {
        into[end++] = text[at++];
      } else if (text[at + 1] != 'u') {
        into[end++] = (byte) ESCAPED.charAt(ESCAPES.indexOf(text[at + 1]));
        at += 2;
      } else {
        int point = hexAt(at + 2);
        at += HEX_ESCAPE_BYTES;
        if (Character.isHighSurrogate((char) point) && isLowSurrogate(at)) {
          point = Character.toCodePoint((char) point, (char) hexAt(at + 2));
          at += HEX_ESCAPE_BYTES;
        }
        end = CodePoints.encode(point, into, end);
      }
    }
    return end;
  }

  private boolean isLowSurrogate(int at) {
    return text[at] == '\\'
        && text[at + 1] == 'u'
        && Character.isLowSurrogate((char) hexAt(at + 2));
  }

  private int endOfNumber(int firstDigit) {
    int at = text[firstDigit] == '0' ? firstDigit + 1 : endOfDigits(firstDigit);
    if (text[at] == '.') {
      at = endOfDigits(at + 1);
    }
    if (text[at] == 'e' || text[at] == 'E') {
      at = endOfDigits(text[at + 1] == '+' || text[at + 1] == '-' ? at + 2 : at + 1);
    }
    return at;
  }

  private int endOfDigits(int start) {
    int end = Bytes.findNonDigit(text, start);
    if (end == start) {
      throw invalid(start);
    }
    return end;
  }

  private int endOfWord(int start) {
    for (byte[] word : WORDS) {
      int end = Math.min(start + word.length, records.end());
      if (word[0] == text[start] && Arrays.equals(text, start, end, word, 0, word.length)) {
        return end;
      }
    }
    throw invalid(start);
  }

  private boolean isDigit(int at) {
    return text[at] >= '0' && text[at] <= '9';
  }

  private BadRecordException invalid(int offset) {
    if (!Bytes.isUtf8(text, records.start(), records.end())) {
      return new BadRecordException(
          "not valid JSON, since it is not UTF-8; name its charset with --encoding");
    } else if (offset >= records.end()) {
      return new BadRecordException("not valid JSON: the line ends inside the object" + REMEDY);
    }
    int from = Math.max(records.start(), offset - 30);
    String near = new String(text, from, Math.min(records.end() - from, 40), UTF_8);
    return new BadRecordException("not valid JSON near '" + near + "'" + REMEDY);
  }
}
