package dev.bergwatch.model.event;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.bergwatch.model.Internal;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A rule fired, or a standing condition ended.
 *
 * @param alertId shared by an alert, its repeats and its resolution
 * @param item what within the table it is about, such as a property's key
 * @param standing true for a condition that lasts until an {@code alert.resolved} ends it
 * @param causeId the event that gave rise to this one; null when the cause is the passing of time
 * @param count how many occurrences this event stands for; the other fields describe the last
 * @param historical true when the cause was committed before the table was first watched
 * @param labels chosen properties of the table, by label; null if there are none
 * @param expiresAt of the watchdog alone: by then the next one is overdue
 * @param actor who made the commit that caused it; null if that is not known
 * @param silenced true if a silence kept it from the webhooks
 * @param consoleUrl its page in the console; null unless {@code console.url} is set
 * @param downstream the first views and tables that read the table, directly or through others;
 *     null if none is known
 */
public record Alert(
    String rule,
    String severity,
    String message,
    String alertId,
    @Nullable String item,
    boolean standing,
    @Nullable String causeId,
    @Nullable String causeType,
    @JsonProperty("old") @Nullable String before,
    @JsonProperty("new") @Nullable String after,
    int count,
    boolean historical,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Map<String, String> labels,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String runbook,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String expiresAt,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String actor,
    @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean silenced,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String consoleUrl,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable List<String> downstream)
    implements EventData {

  /** Not silenced, and without a link. */
  public Alert(
      String rule,
      String severity,
      String message,
      String alertId,
      @Nullable String item,
      boolean standing,
      @Nullable String causeId,
      @Nullable String causeType,
      @Nullable String before,
      @Nullable String after,
      int count,
      boolean historical,
      @Nullable Map<String, String> labels,
      @Nullable String runbook,
      @Nullable String expiresAt,
      @Nullable String actor) {
    this(
        rule,
        severity,
        message,
        alertId,
        item,
        standing,
        causeId,
        causeType,
        before,
        after,
        count,
        historical,
        labels,
        runbook,
        expiresAt,
        actor,
        false,
        null,
        null);
  }

  /** As a rule raises it: the actor is learnt afterwards. */
  public Alert(
      String rule,
      String severity,
      String message,
      String alertId,
      @Nullable String item,
      boolean standing,
      @Nullable String causeId,
      @Nullable String causeType,
      @Nullable String before,
      @Nullable String after,
      int count,
      boolean historical,
      @Nullable Map<String, String> labels,
      @Nullable String runbook,
      @Nullable String expiresAt) {
    this(
        rule,
        severity,
        message,
        alertId,
        item,
        standing,
        causeId,
        causeType,
        before,
        after,
        count,
        historical,
        labels,
        runbook,
        expiresAt,
        null);
  }

  public Alert by(String author) {
    return with(count, expiresAt, author, silenced, consoleUrl);
  }

  public Alert withCount(int occurrences) {
    return with(occurrences, expiresAt, actor, silenced, consoleUrl);
  }

  public Alert expiringAt(String time) {
    return with(count, time, actor, silenced, consoleUrl);
  }

  @Internal
  public Alert underSilence() {
    return with(count, expiresAt, actor, true, consoleUrl);
  }

  /** With a link into the console at this address. The console keeps no watchdog alert. */
  @Internal
  public Alert linkedTo(String console) {
    return with(
        count,
        expiresAt,
        actor,
        silenced,
        console + (expiresAt == null ? "/alerts/" + alertId : "/"));
  }

  /** With what reads the table, and a message that says so. */
  @Internal
  public Alert affecting(List<String> readers, String newMessage) {
    return new Alert(
        rule,
        severity,
        newMessage,
        alertId,
        item,
        standing,
        causeId,
        causeType,
        before,
        after,
        count,
        historical,
        labels,
        runbook,
        expiresAt,
        actor,
        silenced,
        consoleUrl,
        readers);
  }

  private Alert with(
      int occurrences,
      @Nullable String expiry,
      @Nullable String author,
      boolean withheld,
      @Nullable String link) {
    return new Alert(
        rule,
        severity,
        message,
        alertId,
        item,
        standing,
        causeId,
        causeType,
        before,
        after,
        occurrences,
        historical,
        labels,
        runbook,
        expiry,
        author,
        withheld,
        link,
        downstream);
  }
}
