package dev.bergwatch.connectors.notification;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bergwatch.model.event.AuthorClaim;
import dev.bergwatch.model.event.VersionAttributed.Evidence;
import dev.bergwatch.model.policy.Masking;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What the updates of a REST commit can tie their sender to, though they name no version. */
final class CommitClaims {
  private CommitClaims() {}

  static List<AuthorClaim> of(JsonNode updates, @Nullable String actor, Masking masking) {
    List<AuthorClaim> claims = new ArrayList<>();
    for (JsonNode update : updates) {
      JsonNode id = update.at("/snapshot/snapshot-id");
      if (action(update).equals("add-snapshot") && id.isIntegralNumber() && id.canConvertToLong()) {
        add(claims, Fields.claim(actor, Evidence.SNAPSHOT, id.asText()));
      }
    }
    SortedMap<String, @Nullable String> changes = propertyChanges(updates, masking);
    if (!changes.isEmpty()) {
      add(claims, Fields.claim(actor, Evidence.CONTENT, AuthorClaim.contentOf(changes)));
    }
    return claims;
  }

  /** Each key's last value, masked; empty if the commit does anything else as well. */
  private static SortedMap<String, @Nullable String> propertyChanges(
      JsonNode updates, Masking masking) {
    SortedMap<String, @Nullable String> changes = new TreeMap<>();
    for (JsonNode update : updates) {
      switch (action(update)) {
        case "set-properties" -> {
          for (Map.Entry<String, JsonNode> set : update.path("updates").properties()) {
            changes.put(
                set.getKey(), masking.masks(set.getKey()) ? Masking.MASK : set.getValue().asText());
          }
        }
        case "remove-properties" ->
            update.path("removals").forEach(key -> changes.put(key.asText(), null));
        default -> {
          return new TreeMap<>();
        }
      }
    }
    return changes;
  }

  private static String action(JsonNode update) {
    return update.path("action").asText();
  }

  private static void add(List<AuthorClaim> claims, @Nullable AuthorClaim claim) {
    if (claim != null) {
      claims.add(claim);
    }
  }
}
