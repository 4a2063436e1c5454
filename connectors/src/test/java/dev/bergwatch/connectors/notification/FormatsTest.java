package dev.bergwatch.connectors.notification;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.bergwatch.connectors.detect.Hint;
import dev.bergwatch.connectors.notification.NotificationSettings.Source;
import dev.bergwatch.model.event.AuthorClaim;
import dev.bergwatch.model.policy.Masking;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Samples use ' for a double quote. A hint is shown by what it has, in the record's order. */
class FormatsTest {
  private static final String FILE = "00003-c1.metadata.json";
  private static final String KEY = "t/metadata/" + FILE;
  private static final String ID = "0198aaaa-0000-7000-8000-00000000000b";
  private static final String ETL = "{'type':'principal','principal':'oidc~etl'}";

  static Stream<Arguments> samples() {
    String put = s3("ObjectCreated:Put", KEY, "etl");
    String stored = "s3://b/" + KEY;
    String byEtl = stored + " STORAGE etl " + FILE;
    String gcs = "{'eventType':'OBJECT_FINALIZE','bucketId':'b','objectId':'a+b/" + FILE + "'}";
    String edit = "'tableInput':{'name':'T','parameters':{'metadata_location':'" + stored + "'}}";
    return Stream.of(
        sample("plain rest", "{'table':'db.T'}", "[db, T]"),
        sample("plain hive", "{'table':'db.T'}", "[db, t]"),
        sample("plain rest", "{'table':['a.b','t'],'actor':'etl'}", "[a.b, t]"),
        sample("plain rest", hook("etl"), "[db, t] " + stored + " HOOK etl " + FILE),
        sample("plain rest", hook("a\\nn"), "[db, t] " + stored),
        sample("plain rest", hook("a".repeat(257)), "[db, t] " + stored),
        sample("s3 jdbc", put, byEtl),
        sample("s3 rest", put, stored),
        sample("s3 hadoop", put, stored),
        sample("s3 glue", sns(put), byEtl),
        sample("s3 hive", s3("ObjectCreated:CompleteMultipartUpload", KEY, "etl"), byEtl),
        sample("s3 nessie", s3("s3:ObjectCreated:Put", KEY.replace("/", "%2F"), "etl"), byEtl),
        sample("s3 jdbc", s3("ObjectCreated:Put", "a+%2B/" + FILE, ""), "s3://b/a +/" + FILE),
        sample("s3 jdbc", s3("ObjectCreated:Put", KEY + ".gz", "Anonymous"), stored + ".gz"),
        sample("s3 jdbc", s3("ObjectCreated:Copy", KEY, "etl"), stored),
        sample("s3 jdbc", s3("s3:ObjectCreated:PutTagging", KEY, "etl")),
        sample("s3 jdbc", s3("ObjectRemoved:Delete", KEY, "etl")),
        sample("s3 jdbc", s3("ObjectCreated:Put", "t/data/1.parquet", "etl")),
        sample("s3 hadoop", s3("ObjectCreated:Put", "t/" + ID + ".metadata.json", "etl")),
        sample("s3 jdbc", "{'Event':'s3:TestEvent'}"),
        sample("s3 jdbc", "{'Type':'SubscriptionConfirmation','TopicArn':'t','Message':'Visit'}"),
        sample("s3 jdbc", eventBridge(KEY), stored),
        sample("s3 jdbc", eventBridge("a+b/" + FILE), "s3://b/a+b/" + FILE, "s3://b/a b/" + FILE),
        sample("s3 jdbc", eventBridge("9%/" + FILE), "s3://b/9%/" + FILE),
        sample("gcs jdbc", "{'message':{'attributes':" + gcs + "}}", "gs://b/a+b/" + FILE),
        sample("gcs jdbc", "{'attributes':" + gcs + "}", "gs://b/a+b/" + FILE),
        sample("gcs jdbc", gcs, "gs://b/a+b/" + FILE),
        sample("gcs jdbc", gcs.replace("FINALIZE", "DELETE")),
        sample("glue glue", state("Table", "UpdateTable", "'tableName':'T'"), "[db, t]"),
        sample("glue glue", state("Table", "CreatePartition", "'tableName':'t'")),
        sample("glue glue account=1", state("Table", "UpdateTable", "'tableName':'t'"), "[db, t]"),
        sample("glue glue account=2", state("Table", "UpdateTable", "'tableName':'t'")),
        sample(
            "glue glue",
            state("Database", "CreateTable", "'changedTables':['t','u']"),
            "[db, t] lifecycle",
            "[db, u] lifecycle"),
        sample("glue glue", state("Database", "CreateDatabase", "'changedTables':[]")),
        sample(
            "glue glue",
            trail("UpdateTable", edit, ""),
            "[db, t] " + stored + " CLOUDTRAIL arn:etl " + FILE),
        sample("glue glue", trail("UpdateTable", edit, ",'errorCode':'ConcurrentModification'")),
        sample("glue glue", trail("UpdateTable", edit, ",'requestParameters':null")),
        sample("glue glue", trail("CreateTable", edit, ""), "[db, t] lifecycle"),
        sample("glue glue", trail("DeleteTable", "'name':'t'", ""), "[db, t] lifecycle"),
        sample(
            "glue glue",
            trail("BatchDeleteTable", "'tablesToDelete':['t']", ""),
            "[db, t] lifecycle"),
        sample("glue glue", trail("GetTable", "'name':'t'", "")),
        sample("polaris rest realm=r", polaris("AFTER_UPDATE_TABLE"), "[a, b, t]"),
        sample("polaris rest realm=other", polaris("AFTER_UPDATE_TABLE")),
        sample("polaris rest catalog-name=other", polaris("AFTER_UPDATE_TABLE")),
        sample("polaris rest catalog-name=c", polaris("AFTER_DROP_TABLE"), "[a, b, t] lifecycle"),
        sample("polaris rest", polaris("AFTER_LOAD_TABLE")),
        sample(
            "polaris rest",
            "{'event_type':'AFTER_RENAME_TABLE','source':['a','t'],'destination':['b','u']}",
            "[a, t] lifecycle",
            "[b, u] lifecycle"));
  }

  @ParameterizedTest
  @MethodSource("samples")
  void aMessageGivesItsHints(String source, String body, List<String> hints) {
    assertThat(read(source, body, Map.of())).isEqualTo(hints);
  }

  static Stream<Arguments> lakekeeperSamples() {
    String table = "[a, b, t] " + ID;
    String snapshot = "{'action':'add-snapshot','snapshot':{'snapshot-id':9007199254740993}}";
    String set = "{'action':'set-properties','updates':{'a':'1','b':'2','password':'hush'}}";
    String remove = "{'action':'remove-properties','removals':['b']}";
    SortedMap<String, String> net = new TreeMap<>(Map.of("a", "1", "password", Masking.MASK));
    net.put("b", null);
    String bySnapshot = table + " SNAPSHOT oidc~etl 9007199254740993";
    return Stream.of(
        arguments("updateTable", ETL, updates(snapshot, set), List.of(bySnapshot)),
        arguments(
            "updateTable",
            ETL,
            updates(snapshot, snapshot.replace("93", "95")),
            List.of(bySnapshot, bySnapshot.replace("93", "95"))),
        arguments(
            "updateTable",
            "{'type':'role','principal':'oidc~etl','assumed-role':'r'}",
            updates(snapshot),
            List.of(bySnapshot)),
        arguments(
            "updateTable",
            ETL,
            updates(set, remove),
            List.of(table + " CONTENT oidc~etl " + AuthorClaim.contentOf(net))),
        arguments("updateTable", ETL, updates(set, "{'action':'add-schema'}"), List.of(table)),
        arguments("updateTable", ETL, updates(), List.of(table)),
        arguments("updateTable", "{'type':'anonymous'}", updates(snapshot), List.of(table)),
        arguments("updateTable", "garbled", updates(snapshot), List.of(table)),
        arguments("createTable", ETL, "{}", List.of(table + " lifecycle")),
        arguments("dropTable", ETL, "null", List.of(table + " lifecycle")),
        arguments("undropTabulars", ETL, "", List.of(table + " lifecycle")),
        arguments(
            "renameTable",
            ETL,
            "{'source':{'namespace':['a','b'],'name':'t'},'destination':{'namespace':['c'],'name':'u'}}",
            List.of(table + " lifecycle", "[c, u] " + ID + " lifecycle")),
        arguments("createNamespace", ETL, "{}", List.of()));
  }

  @ParameterizedTest
  @MethodSource("lakekeeperSamples")
  void lakekeeperGivesItsHints(String type, String actor, String body, List<String> hints) {
    assertThat(read("lakekeeper rest warehouse-id=w", body, cloudEvent(type, actor)))
        .isEqualTo(hints);
    assertThat(read("lakekeeper rest warehouse-id=v", body, cloudEvent(type, actor))).isEmpty();
  }

  @Test
  void aViewIsIgnored() {
    Map<String, String> headers = cloudEvent("undropTabulars", ETL);
    headers.put("ce_tabular-type", "View");
    assertThat(read("lakekeeper rest", "null", headers)).isEmpty();
  }

  @Test
  void aBridgeMaySendGcsAttributesAsHeaders() {
    Map<String, String> headers =
        Map.of("eventtype", "OBJECT_FINALIZE", "bucketid", "b", "objectid", KEY);
    assertThat(read("gcs rest", "", headers)).containsExactly("gs://b/" + KEY);
  }

  static Stream<Arguments> malformed() {
    return Stream.of(
        arguments("plain", "hush", "the body is not JSON"),
        arguments("plain", "{'table':'a.b'} hush", "the body is not JSON"),
        arguments("plain", "[".repeat(5000), "the body is not JSON"),
        arguments("plain", "", "the body is not a JSON object"),
        arguments("plain", "{}", "table is missing"),
        arguments("plain", "{'table':1}", "table is not text"),
        arguments("plain", "{'table':'a..b'}", "the table's name has an empty part, or a NUL"),
        arguments(
            "plain",
            "{'table':'" + "a".repeat(2049) + "'}",
            "the table's name is longer than 2048 characters"),
        arguments(
            "s3",
            s3("ObjectCreated:Put", "a".repeat(2048) + KEY, ""),
            "the metadata file's location is longer than 2048 characters"),
        arguments("s3", "{'table':'a.b'}", "expected an S3 event, with Records or detail-type"),
        arguments("gcs", "{}", "eventType is missing"),
        arguments("glue", "{}", "detail-type is missing"),
        arguments(
            "polaris", "{'event_type':'AFTER_UPDATE_TABLE'}", "namespace is not a list of names"),
        arguments("lakekeeper", "{}", "the CloudEvents header type is missing"));
  }

  @ParameterizedTest(name = "{0}: {2}")
  @MethodSource("malformed")
  void aMalformedMessageIsExplainedInOurOwnWords(String format, String body, String cause) {
    assertThatThrownBy(() -> read(format + " rest", body, Map.of()))
        .isInstanceOf(MalformedException.class)
        .hasMessage(cause);
  }

  @Test
  void oneMessageGivesABoundedNumberOfHints() {
    Received received = new Received();
    String record = s3Record("ObjectCreated:Put", KEY, "");
    String body = "{'Records':[" + (record + ",").repeat(1500) + record + "]}";
    new Inbox(source("s3 rest"), Masking.DEFAULT, Inbox.Counters.in(received), received.hints::add)
        .accept(Message.of(body.replace('\'', '"')));
    assertThat(received.hints).hasSize(Inbox.MAX_HINTS_PER_MESSAGE);
  }

  /**
   * @param words the format, the catalog's type, and maybe a filter=value
   */
  private static Source source(String words) {
    String[] word = words.split("[ =]");
    Format format = Format.valueOf(word[0].toUpperCase(Locale.ROOT));
    return new Source(
        "s",
        Received.lake(word[1]),
        format,
        null,
        null,
        word.length > 2 ? Map.of(word[2], word[3]) : Map.of());
  }

  private static List<String> read(String words, String body, Map<String, String> headers) {
    Source source = source(words);
    Message message = new Message(body.replace('\'', '"').getBytes(UTF_8), headers::get);
    return source.format().read(message, source, Masking.DEFAULT).stream()
        .map(FormatsTest::shown)
        .toList();
  }

  private static String shown(Hint hint) {
    AuthorClaim claim = hint.claim();
    return Stream.of(
            hint.name() == null ? null : hint.name().parts().toString(),
            hint.uuid(),
            hint.metadataFile(),
            hint.lifecycle() ? "lifecycle" : null,
            claim == null ? null : claim.evidence() + " " + claim.actor() + " " + claim.version())
        .filter(Objects::nonNull)
        .collect(Collectors.joining(" "));
  }

  private static Arguments sample(String source, String body, String... hints) {
    return arguments(source, body, List.of(hints));
  }

  private static String hook(String actor) {
    return "{'table':'db.t','metadata_file':'s3://b/%s','actor':'%s'}".formatted(KEY, actor);
  }

  private static String s3(String event, String key, String principal) {
    return "{'Records':[" + s3Record(event, key, principal) + "]}";
  }

  private static String s3Record(String event, String key, String principal) {
    return "{'eventName':'%s','userIdentity':{'principalId':'%s'},'s3':{'bucket':{'name':'b'},'object':{'key':'%s'}}}"
        .formatted(event, principal, key);
  }

  private static String sns(String inner) {
    return "{'Type':'Notification','TopicArn':'t','Message':'" + inner.replace("'", "\\'") + "'}";
  }

  private static String eventBridge(String key) {
    return "{'detail-type':'Object Created','detail':{'bucket':{'name':'b'},'object':{'key':'%s'},'requester':'1'}}"
        .formatted(key);
  }

  private static String state(String of, String change, String tables) {
    return "{'account':'1','detail-type':'Glue Data Catalog %s State Change','detail':{'databaseName':'db','typeOfChange':'%s',%s}}"
        .formatted(of, change, tables);
  }

  private static String trail(String call, String request, String more) {
    return ("{'detail-type':'AWS API Call via CloudTrail','detail':{'eventSource':'glue.amazonaws.com',"
            + "'eventName':'%s','userIdentity':{'arn':'arn:etl'},'requestParameters':{'databaseName':'DB',%s}%s}}")
        .formatted(call, request, more);
  }

  private static String polaris(String type) {
    return "{'event_type':'%s','namespace':['a','b'],'table_name':'t','catalog_name':'c','realm_id':'r','principal':'etl'}"
        .formatted(type);
  }

  private static String updates(String... updates) {
    return "{'updates':[" + String.join(",", updates) + "]}";
  }

  private static Map<String, String> cloudEvent(String type, String actor) {
    return new HashMap<>(
        Map.of(
            "ce_type",
            type,
            "ce_tabular-type",
            "Table",
            "ce_tabular-id",
            ID.toUpperCase(Locale.ROOT),
            "ce_warehouse-id",
            "w",
            "ce_namespace",
            type.matches("createTable|dropTable") ? "a.b" : "a\u001fb",
            "ce_name",
            "t",
            "ce_actor",
            actor.replace('\'', '"')));
  }
}
