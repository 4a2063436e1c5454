package dev.bergwatch.connectors.parquet;

import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One column of one row group.
 *
 * @param columnNumber its place among the row group's chunks
 * @param range of its pages, the dictionary included
 * @param bloomFilter its length is 0 where the writer left it out
 */
public record Chunk(
    int rowGroup,
    int columnNumber,
    String column,
    String physicalType,
    String codec,
    List<String> encodings,
    long numValues,
    long uncompressedBytes,
    ByteRange range,
    long dataPageOffset,
    @Nullable Long dictionaryPageOffset,
    @Nullable Statistics statistics,
    @Nullable ByteRange columnIndex,
    @Nullable ByteRange offsetIndex,
    @Nullable ByteRange bloomFilter) {

  /** Some writers leave out the dictionary's offset, so the encodings count as well. */
  public boolean hasDictionary() {
    return dictionaryPageOffset != null
        || encodings.stream().anyMatch(encoding -> encoding.endsWith("_DICTIONARY"));
  }

  public Statistics statisticsOrNone() {
    return statistics == null ? new Statistics(null, null, null, null) : statistics;
  }

  /** Which aids to skipping data it has, in short words. */
  public List<String> aids() {
    return Stream.of(
            hasDictionary() ? "dictionary" : null,
            columnIndex == null ? null : "column-index",
            offsetIndex == null ? null : "offset-index",
            bloomFilter == null ? null : "bloom-filter")
        .filter(Objects::nonNull)
        .toList();
  }

  /** Each part is null where the writer left it out, or where parquet-java distrusts it. */
  public record Statistics(
      @Nullable String min,
      @Nullable String max,
      @Nullable Long nullCount,
      @Nullable Long distinctCount) {}
}
