package dev.bergwatch.connectors.metadata;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.time.Duration;
import java.util.HashSet;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.HistoryEntry;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadata.MetadataLogEntry;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.rest.responses.LoadTableResponse;
import org.apache.iceberg.rest.responses.LoadTableResponseParser;
import org.jspecify.annotations.Nullable;

/**
 * Parses a large version at the cost of its change. Nearly all of such a text is its snapshots and
 * its two logs, and nearly all of those are, byte for byte, in the version of that table that was
 * parsed last. Their objects are taken over.
 *
 * <p>The result is the one that Iceberg's parser gives for the whole text. Where that would refuse,
 * there is none.
 */
public final class IncrementalParser {
  /** A smaller version is parsed in under a millisecond. */
  private static final int MIN_TEXT_BYTES = 128 << 10;

  private static final long MAX_KEPT_BYTES = Runtime.getRuntime().maxMemory() / 16;

  /** The text and Iceberg's objects, for each byte of text. */
  private static final int EXPANSION = 4;

  private static final String SNAPSHOTS = "snapshots";
  private static final String SNAPSHOT_LOG = "snapshot-log";
  private static final String METADATA_LOG = "metadata-log";

  private final JsonText json;
  private @Nullable Readers readers;
  private @Nullable ObjectNode metadata;

  /** What is kept of a version. */
  private record Lists(
      int textBytes,
      ParsedList<Snapshot> snapshots,
      ParsedList<HistoryEntry> snapshotLog,
      ParsedList<MetadataLogEntry> metadataLog) {
    static final Lists NONE =
        new Lists(0, ParsedList.empty(), ParsedList.empty(), ParsedList.empty());

    /** By the table's UUID. It is made when the first large version is met. */
    static final Cache<String, Lists> LAST =
        Caffeine.newBuilder()
            .executor(Runnable::run)
            .maximumWeight(MAX_KEPT_BYTES / EXPANSION)
            .weigher((String uuid, Lists lists) -> lists.textBytes())
            .expireAfterWrite(Duration.ofHours(1))
            .build();
  }

  private record Readers(
      ListReader<Snapshot> snapshots,
      ListReader<HistoryEntry> snapshotLog,
      ListReader<MetadataLogEntry> metadataLog) {}

  private IncrementalParser(ObjectMapper mapper, byte[] text) {
    this.json = new JsonText(mapper, text);
  }

  /** A metadata file. */
  public static Optional<TableMetadata> file(ObjectMapper mapper, String location, byte[] text) {
    return attempt(
        mapper,
        text,
        parser -> {
          parser.readMetadata(0);
          return parser.build(root -> TableMetadataParser.fromJson(location, root));
        });
  }

  /** A REST catalog's answer to loading a table. */
  public static Optional<LoadTableResponse> response(ObjectMapper mapper, byte[] text) {
    return attempt(
        mapper,
        text,
        parser -> {
          ObjectNode response =
              parser
                  .json
                  .objectAt(
                      0,
                      (name, before, offset) ->
                          name.equals("metadata")
                              ? OptionalInt.of(parser.readMetadata(offset))
                              : OptionalInt.empty())
                  .tree();
          return new ServedTable(
              response,
              parser.build(
                  root ->
                      LoadTableResponseParser.fromJson(response.set("metadata", root))
                          .tableMetadata()));
        });
  }

  private interface Parse<T> {
    T with(IncrementalParser parser) throws IOException, ReflectiveOperationException;
  }

  private static <T> Optional<T> attempt(ObjectMapper mapper, byte[] text, Parse<T> parse) {
    if (text.length < MIN_TEXT_BYTES || text.length > MAX_KEPT_BYTES / EXPANSION) {
      return Optional.empty();
    }
    try {
      return Optional.of(parse.with(new IncrementalParser(mapper, text)));
    } catch (IOException | ReflectiveOperationException | RuntimeException refused) {
      // The parse of the whole text repairs it, or says what is wrong.
      return Optional.empty();
    }
  }

  private int readMetadata(int offset) throws IOException {
    if (metadata != null) {
      throw new IOException("The metadata occurs twice");
    }
    JsonText.Value value = json.objectAt(offset, this::readList);
    metadata = value.tree();
    return value.end();
  }

  private OptionalInt readList(String name, ObjectNode before, int offset) throws IOException {
    ListReader<?> reader =
        switch (name) {
          case SNAPSHOTS -> readers(before).snapshots();
          case SNAPSHOT_LOG -> readers(before).snapshotLog();
          case METADATA_LOG -> readers(before).metadataLog();
          default -> null;
        };
    return reader == null ? OptionalInt.empty() : OptionalInt.of(reader.read(offset));
  }

  private Readers readers(ObjectNode root) {
    if (readers == null) {
      Lists last = requireNonNullElse(Lists.LAST.getIfPresent(uuidOf(root)), Lists.NONE);
      readers =
          new Readers(
              new ListReader<>(json, last.snapshots()),
              new ListReader<>(json, last.snapshotLog()),
              new ListReader<>(json, last.metadataLog()));
    }
    return readers;
  }

  /** A response is not parsed quite like a file: its statistics files come in another order. */
  private TableMetadata build(Function<ObjectNode, TableMetadata> iceberg)
      throws IOException, ReflectiveOperationException {
    ObjectNode root = requireNonNull(metadata);
    if (Stream.of(SNAPSHOTS, SNAPSHOT_LOG, METADATA_LOG).anyMatch(root::has)) {
      throw new IOException("A list is no array");
    }
    Readers read = readers(root);
    // Iceberg refuses a ref whose snapshot it is not shown.
    Set<Long> heads =
        Stream.concat(
                Stream.of(root.path("current-snapshot-id")),
                root.path("refs").valueStream().map(ref -> ref.path("snapshot-id")))
            .map(JsonNode::asLong)
            .collect(Collectors.toCollection(HashSet::new));
    read.snapshots()
        .unknown()
        .forEach(snapshot -> heads.remove(snapshot.path("snapshot-id").asLong()));
    if (!heads.isEmpty()) {
      read.snapshots().forget(snapshot -> heads.contains(snapshot.snapshotId()));
    }
    root.putArray(SNAPSHOTS).addAll(read.snapshots().unknown());
    root.putArray(SNAPSHOT_LOG).addAll(read.snapshotLog().unknown());
    root.putArray(METADATA_LOG).addAll(read.metadataLog().unknown());
    TableMetadata part = iceberg.apply(root);
    if (!MetadataParser.isComplete(part)) {
      throw new IOException("It needs repair");
    }
    Lists lists =
        new Lists(
            json.bytes().length,
            read.snapshots().complete(part.snapshots()),
            read.snapshotLog().complete(part.snapshotLog()),
            read.metadataLog().complete(part.previousFiles()));
    TableMetadata whole = with(part, lists);
    Lists.LAST.put(uuidOf(root), lists);
    return whole;
  }

  /** Only Iceberg's hidden constructor takes the lists as they are. It validates them too. */
  private static TableMetadata with(TableMetadata part, Lists lists)
      throws ReflectiveOperationException {
    Constructor<?> constructor = TableMetadata.class.getDeclaredConstructors()[0];
    constructor.setAccessible(true);
    Snapshot current = part.currentSnapshot();
    return (TableMetadata)
        constructor.newInstance(
            part.metadataFileLocation(),
            part.formatVersion(),
            part.uuid(),
            part.location(),
            part.lastSequenceNumber(),
            part.lastUpdatedMillis(),
            part.lastColumnId(),
            part.currentSchemaId(),
            part.schemas(),
            part.defaultSpecId(),
            part.specs(),
            part.lastAssignedPartitionId(),
            part.defaultSortOrderId(),
            part.sortOrders(),
            part.properties(),
            current == null ? -1 : current.snapshotId(),
            lists.snapshots().elements(),
            null,
            lists.snapshotLog().elements(),
            lists.metadataLog().elements(),
            part.refs(),
            part.statisticsFiles(),
            part.partitionStatisticsFiles(),
            part.nextRowId(),
            part.encryptionKeys(),
            part.changes());
  }

  private static String uuidOf(ObjectNode root) {
    return root.path("table-uuid").asText();
  }
}
