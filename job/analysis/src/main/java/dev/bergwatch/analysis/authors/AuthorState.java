package dev.bergwatch.analysis.authors;

import dev.bergwatch.connectors.state.StateCodec;
import dev.bergwatch.connectors.state.StateReader;
import dev.bergwatch.connectors.state.StateWriter;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What is kept of one table. All of it has a deadline, so an idle table has none. */
public final class AuthorState {
  /** A change to what any of the parts writes needs a new version. */
  static final StateCodec<AuthorState> CODEC =
      StateCodec.of("author state of a table", AuthorState::write, AuthorState::read);

  final RecentVersions versions = new RecentVersions();
  final Claims claims = new Claims();
  final WaitingAlerts alerts = new WaitingAlerts();

  /** As of the last claim or version, since a timer has no event to take the name from. */
  @Nullable Table table;

  record Table(String id, String catalog, String subject, @Nullable String uuid) {
    static void write(StateWriter out, Table table) {
      out.text(table.id).text(table.catalog).text(table.subject).optionalText(table.uuid);
    }

    static Table read(StateReader in) {
      return new Table(in.text(), in.text(), in.text(), in.optionalText());
    }
  }

  AuthorState() {}

  /** Empty if there is nothing to keep. */
  OptionalLong nextDeadlineMs() {
    return Stream.of(versions.deadlines(), claims.deadlines(), alerts.deadlines())
        .flatMapToLong(deadlines -> deadlines)
        .min();
  }

  private void write(StateWriter out) {
    out.optional(table, Table::write);
    versions.write(out);
    claims.write(out);
    alerts.write(out);
  }

  private static AuthorState read(StateReader in) {
    AuthorState state = new AuthorState();
    state.table = in.optional(Table::read);
    state.versions.read(in);
    state.claims.read(in);
    state.alerts.read(in);
    return state;
  }
}
