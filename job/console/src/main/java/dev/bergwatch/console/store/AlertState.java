package dev.bergwatch.console.store;

/** Whether an alert asks for attention. The column {@code alerts.state} holds these names. */
public enum AlertState {
  OPEN,
  SILENCED,
  PAST
}
