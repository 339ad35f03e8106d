package io.sketchbook.bench.keys;

/** Two endless series of distinct keys. */
public final class Keys {
  private static final String[] HOSTS = {
    "www.example.com", "news.example.org", "shop.example.net", "static.cdn.example.com"
  };
  private static final String[] PATHS = {"articles/2024", "p", "users/profile", "catalog/items"};

  private Keys() {}

  public static long number(long index) {
    return (index + 1) * 0x9E3779B97F4A7C15L;
  }

  /** Returns a URL of about 60 characters, whose length varies as no branch predictor can guess. */
  public static String url(long index) {
    long number = number(index);
    long mixed = number(number ^ (number >>> 32));
    return "https://"
        + HOSTS[(int) (mixed >>> 62)]
        + "/"
        + PATHS[(int) (mixed >>> 60) & 3]
        + "/"
        + Long.toHexString(number)
        + "?page="
        + ((mixed >>> 40) & 127);
  }

  /** Fills the array with the numbers from this index on. */
  public static long[] numbers(long from, long[] keys) {
    for (int i = 0; i < keys.length; i++) {
      keys[i] = number(from + i);
    }
    return keys;
  }
}
