package dev.bergwatch.analysis.alerts;

import dev.bergwatch.model.event.ChangeEvent;
import dev.bergwatch.model.event.EventJson;
import java.nio.charset.StandardCharsets;
import java.time.Instant;

/** What a webhook's receiver expects. */
public enum WebhookFormat {
  /** The event as it is on the topic. */
  JSON,
  SLACK,
  ALERTMANAGER;

  /**
   * A request's body.
   *
   * @param message an alert event or, for Alertmanager, several on a line each
   */
  public byte[] body(byte[] message, Instant now) {
    return switch (this) {
      case JSON -> message;
      case SLACK -> EventJson.bytes(SlackMessage.of(ChangeEvent.parse(message)));
      case ALERTMANAGER ->
          EventJson.bytes(
              new String(message, StandardCharsets.UTF_8)
                  .lines()
                  .map(
                      line ->
                          AlertmanagerAlert.of(
                              ChangeEvent.parse(line.getBytes(StandardCharsets.UTF_8)), now))
                  .toList());
    };
  }
}
