package dev.bergwatch.connectors.catalog;

import java.util.List;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What the name of a metadata file tells. A codec may stand before or after the usual ending. */
public final class MetadataNames {
  /** What writers put before {@code .metadata.json}. */
  static final List<String> CODECS =
      List.of("gz", "gzip", "zstd", "zst", "xz", "bz2", "lz4", "deflate", "snappy", "br");

  private static final Pattern ENDING =
      Pattern.compile(
          "(\\.(" + String.join("|", CODECS) + "))?\\.metadata\\.json(\\.(gz|zstd?))?$");
  private static final Pattern HADOOP = Pattern.compile("v(\\d{1,18})");
  private static final Pattern CATALOG = Pattern.compile("(?:v|(?=\\d{5}))(\\d{1,18})-.*");
  private static final Pattern UUID =
      Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

  private MetadataNames() {}

  public static boolean isMetadata(String fileName) {
    return !fileName.startsWith(".") && ENDING.matcher(fileName).find();
  }

  static String stem(String fileName) {
    return ENDING.matcher(fileName).replaceFirst("");
  }

  /** The N of {@code vN.metadata.json}, or -1. */
  static long hadoopNumber(String fileName) {
    return number(HADOOP, fileName);
  }

  /** The N of {@code NNNNN-uuid.metadata.json} or {@code vN-uuid.metadata.json}, or -1. */
  static long catalogNumber(String fileName) {
    // One UUID in forty starts with eight digits.
    return isBareUuid(fileName) ? -1 : number(CATALOG, fileName);
  }

  /** How many versions the name says came before, if its writer counts as Iceberg's Java does. */
  public static long versionsBefore(String fileName) {
    return Math.max(0, Math.max(hadoopNumber(fileName) - 1, catalogNumber(fileName)));
  }

  public static boolean isBareUuid(String fileName) {
    return UUID.matcher(stem(fileName)).matches();
  }

  private static long number(Pattern naming, String fileName) {
    Matcher name = naming.matcher(stem(fileName));
    return isMetadata(fileName) && name.matches() ? Long.parseLong(name.group(1)) : -1;
  }
}
