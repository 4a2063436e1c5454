package dev.bergwatch.connectors.notification;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bergwatch.connectors.catalog.MetadataNames;
import dev.bergwatch.connectors.detect.Hint;
import dev.bergwatch.connectors.notification.NotificationSettings.Source;
import dev.bergwatch.model.event.AuthorClaim;
import dev.bergwatch.model.event.VersionAttributed.Evidence;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A bucket's word that an object was written. It comes before the commit, and for losers too. */
final class BucketFormats {
  private static final Pattern CREATED =
      Pattern.compile("(?:s3:)?ObjectCreated:(Put|Post|CompleteMultipartUpload|Copy)");

  private BucketFormats() {}

  static List<Hint> s3(JsonNode json, Source source) {
    if (json.path("Records").isArray()) {
      return json.path("Records")
          .valueStream()
          .flatMap(record -> s3Record(record, source))
          .toList();
    }
    if (json.has("detail-type")) {
      return eventBridge(json, source);
    }
    if (json.path("Event").asText().equals("s3:TestEvent")) {
      return List.of();
    }
    throw new MalformedException("expected an S3 event, with Records or detail-type");
  }

  static List<Hint> gcs(Message message, Source source) {
    Function<String, @Nullable String> attributes = gcsAttributes(message);
    if (!Fields.required("eventType", attributes.apply("eventType")).equals("OBJECT_FINALIZE")) {
      return List.of();
    }
    String bucket = Fields.required("bucketId", attributes.apply("bucketId"));
    String object = Fields.required("objectId", attributes.apply("objectId"));
    return written(source, "gs://" + bucket + "/" + object, null).toList();
  }

  private static Stream<Hint> s3Record(JsonNode record, Source source) {
    // MinIO also files a change of tags or retention under ObjectCreated.
    Matcher created = CREATED.matcher(Fields.text(record, "eventName"));
    if (!created.matches()) {
      return Stream.empty();
    }
    String key = Fields.decoded(Fields.text(record, "s3.object.key"));
    String principal = Fields.optionalText(record, "userIdentity.principalId");
    // Whoever copies a file, as to change its storage class, did not make it.
    boolean isAuthor =
        source.namesAuthors()
            && !created.group(1).equals("Copy")
            && !"anonymous".equalsIgnoreCase(principal);
    String bucket = Fields.text(record, "s3.bucket.name");
    return written(source, "s3://" + bucket + "/" + key, isAuthor ? principal : null);
  }

  /** Its requester is only an account, and so no author. */
  private static List<Hint> eventBridge(JsonNode json, Source source) {
    if (!json.path("detail-type").asText().equals("Object Created")) {
      return List.of();
    }
    String bucket = Fields.text(json, "detail.bucket.name");
    String key = Fields.text(json, "detail.object.key");
    // AWS does not say whether this key is encoded.
    return Stream.of(key, Fields.decoded(key))
        .distinct()
        .flatMap(spelling -> written(source, "s3://" + bucket + "/" + spelling, null))
        .toList();
  }

  /** A push wraps them, a pulled message has them, and a bridge makes them headers or members. */
  private static Function<String, @Nullable String> gcsAttributes(Message message) {
    if (message.header("eventType") != null) {
      return message::header;
    }
    JsonNode json = message.json();
    JsonNode attributes =
        Stream.of(json.at("/message/attributes"), json.path("attributes"))
            .filter(JsonNode::isObject)
            .findFirst()
            .orElse(json);
    return name -> Fields.optionalText(attributes, name);
  }

  private static Stream<Hint> written(Source source, String location, @Nullable String actor) {
    String file = Fields.fileName(location);
    // A Hadoop table's temporary file never enters the log. Its rename is announced too.
    if (!MetadataNames.isMetadata(file)
        || (source.target().type().equals("hadoop") && MetadataNames.isBareUuid(file))) {
      return Stream.empty();
    }
    AuthorClaim claim = Fields.claim(actor, Evidence.STORAGE, file);
    return Stream.of(
        new Hint(source.catalog(), null, null, Fields.location(location), false, claim));
  }
}
