package dev.bergwatch.connectors.state;

import dev.bergwatch.model.event.Silence;

/** A silence in state. The enumerator and the operator that applies silences both keep them. */
public final class StoredSilence {
  private StoredSilence() {}

  public static void write(StateWriter out, Silence silence) {
    out.text(silence.id()).text(silence.tables()).optionalText(silence.rule());
    out.text(silence.reason()).text(silence.createdBy());
    out.text(silence.startsAt()).text(silence.endsAt());
  }

  public static Silence read(StateReader in) {
    return new Silence(
        in.text(), in.text(), in.optionalText(), in.text(), in.text(), in.text(), in.text());
  }
}
