package dev.bergwatch.connectors.catalog;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bergwatch.connectors.metadata.ServedTable;
import dev.bergwatch.connectors.storage.LostFileException;
import java.io.IOException;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.exceptions.NotAuthorizedException;
import org.apache.iceberg.exceptions.RESTException;
import org.apache.iceberg.rest.ErrorHandler;
import org.apache.iceberg.rest.ErrorHandlers;
import org.apache.iceberg.rest.RESTSerializers;
import org.apache.iceberg.rest.responses.ErrorResponse;
import org.apache.iceberg.rest.responses.LoadTableResponse;
import org.apache.iceberg.rest.responses.LoadViewResponse;
import org.apache.iceberg.rest.responses.LoadViewResponseParser;

/** Where a REST catalog's answers are read differently from the way Iceberg's client reads them. */
final class RestResponses {
  /** As Iceberg's own, but a table gets the limits, repairs and discretion of a metadata file. */
  static final ObjectMapper MAPPER = mapper();

  private static final String RESPONSE = "The catalog's response";

  /**
   * The specification has no answer for a name that is something else, so each server has its own.
   */
  private static final Pattern NOT_ICEBERG =
      Pattern.compile(
          "NoSuchIcebergTable|\\bnot an? (valid )?iceberg([ -]compatible)? table|\\bis an? (\\w+ )?view\\b",
          Pattern.CASE_INSENSITIVE);

  private RestResponses() {}

  /** Iceberg's messages leave out the status, which is all that a proxy's answer may have. */
  static ErrorHandler namingStatus(ErrorHandler iceberg) {
    return new ErrorHandler() {
      @Override
      public ErrorResponse parseResponse(int code, String json) {
        // The status counts, whatever code the body names.
        ErrorResponse body = iceberg.parseResponse(code, json);
        return ErrorResponse.builder()
            .responseCode(code)
            .withType(body.type())
            .withMessage(body.message())
            .build();
      }

      @Override
      public void accept(ErrorResponse error) {
        String said = Objects.requireNonNullElse(error.message(), "");
        String message =
            "The catalog answered HTTP " + error.code() + (said.isBlank() ? "" : ": " + said);
        if (iceberg == ErrorHandlers.tableErrorHandler()
            && NOT_ICEBERG.matcher(error.type() + " " + said).find()) {
          throw new NoSuchTableException("%s", message);
        }
        switch (error.code()) {
          // The specification has 419 for a token that has expired.
          case 401, 419 -> throw new NotAuthorizedException("%s", message);
          case 403 -> throw new ForbiddenException("%s", message);
          // What these mean depends on the request.
          case 400, 404, 501 ->
              iceberg.accept(
                  ErrorResponse.builder()
                      .responseCode(error.code())
                      .withType(error.type())
                      .withMessage(message)
                      .build());
          default -> throw new RESTException("%s", message);
        }
      }
    };
  }

  private static ObjectMapper mapper() {
    ObjectMapper mapper =
        new ObjectMapper(MetadataFiles.limitedJson())
            .setVisibility(PropertyAccessor.FIELD, JsonAutoDetect.Visibility.ANY)
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .setPropertyNamingStrategy(PropertyNamingStrategies.KEBAB_CASE);
    RESTSerializers.registerAll(mapper);
    return mapper.registerModule(
        new SimpleModule()
            .addDeserializer(LoadTableResponse.class, new Tables())
            .addDeserializer(LoadViewResponse.class, new Views()));
  }

  private static final class Views extends JsonDeserializer<LoadViewResponse> {
    @Override
    public LoadViewResponse deserialize(JsonParser parser, DeserializationContext context)
        throws IOException {
      JsonNode response = context.readTree(parser);
      return MetadataFiles.parsed(
          RESPONSE, "view", () -> LoadViewResponseParser.fromJson(response));
    }
  }

  private static final class Tables extends JsonDeserializer<LoadTableResponse> {
    @Override
    public LoadTableResponse deserialize(JsonParser parser, DeserializationContext context)
        throws IOException {
      Optional<LoadTableResponse> large = MetadataFiles.incrementally(parser);
      if (large.isPresent()) {
        TableVersion.requireSupported(large.get().tableMetadata().formatVersion());
        return large.get();
      }
      JsonNode response;
      try {
        response = context.readTree(parser);
      } catch (StreamConstraintsException e) {
        throw MetadataFiles.beyondLimits(RESPONSE, e);
      }
      if (!(response.get("metadata") instanceof ObjectNode metadata)) {
        throw LostFileException.corrupt(RESPONSE, "it holds no table metadata", null);
      }
      return MetadataFiles.parse(RESPONSE, metadata, () -> ServedTable.parse(response, metadata));
    }
  }
}
