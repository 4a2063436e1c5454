package dev.bergwatch.analysis.maintenance;

import dev.bergwatch.connectors.state.StateCodec;
import dev.bergwatch.connectors.state.StateReader;
import dev.bergwatch.connectors.state.StateWriter;
import dev.bergwatch.model.event.MaintenanceAction;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A ledger as bytes. A released format is never changed: add a version, and keep reading this. */
public final class MaintenanceStateFormat {
  public static final StateCodec<MaintenanceState> CODEC =
      StateCodec.of(
          "maintenance state", MaintenanceStateFormat::write, MaintenanceStateFormat::read);

  private MaintenanceStateFormat() {}

  private static void write(MaintenanceState ledger, StateWriter out) {
    out.text(ledger.catalog)
        .text(ledger.subject)
        .optionalText(ledger.uuid)
        .optionalText(ledger.metadataFile)
        .number(ledger.versionMs)
        .map(ledger.properties, StateWriter::text)
        .bits(ledger.settingsHash);
    writeNominations(out, ledger.waiting);
    writeNominations(out, ledger.checking);
    out.list(
            ledger.tickets.entrySet(),
            (each, entry) -> writeTicket(writeTarget(each, entry.getKey()), entry.getValue()))
        .flag(ledger.overflowed)
        .number(ledger.reviewAtMs)
        .number(ledger.notBeforeMs)
        .number(ledger.failures);
  }

  private static MaintenanceState read(StateReader in) {
    MaintenanceState ledger = new MaintenanceState();
    ledger.catalog = in.text();
    ledger.subject = in.text();
    ledger.uuid = in.optionalText();
    ledger.metadataFile = in.optionalText();
    ledger.versionMs = in.number();
    ledger.properties.putAll(in.map(StateReader::text));
    ledger.settingsHash = in.bits();
    ledger.waiting = readNominations(in);
    ledger.checking = readNominations(in);
    for (int left = in.integer(); left > 0; left--) {
      ledger.tickets.put(readTarget(in), readTicket(in));
    }
    ledger.overflowed = in.flag();
    ledger.reviewAtMs = in.number();
    ledger.notBeforeMs = in.number();
    ledger.failures = in.integer();
    return ledger;
  }

  private static void writeNominations(StateWriter out, Candidates nominations) {
    out.optional(nominations.whole, MaintenanceStateFormat::writeWait)
        .optional(nominations.metadata, MaintenanceStateFormat::writeWait)
        .list(
            nominations.partitions.entrySet(),
            (each, entry) -> writeWait(writePartition(each, entry.getKey()), entry.getValue()))
        .list(nominations.rechecks, MaintenanceStateFormat::writeTarget);
  }

  private static Candidates readNominations(StateReader in) {
    Candidates nominations = new Candidates();
    nominations.whole = in.optional(MaintenanceStateFormat::readWait);
    nominations.metadata = in.optional(MaintenanceStateFormat::readWait);
    for (int left = in.integer(); left > 0; left--) {
      nominations.partitions.put(readPartition(in), readWait(in));
    }
    nominations.rechecks.addAll(in.list(MaintenanceStateFormat::readTarget));
    return nominations;
  }

  private static void writeWait(StateWriter out, Wait wait) {
    out.number(wait.firstSeenMs()).number(wait.lastSeenMs()).number(wait.lastCommitMs());
  }

  private static Wait readWait(StateReader in) {
    return new Wait(in.number(), in.number(), in.number());
  }

  private static void writeTicket(StateWriter out, RequestState ticket) {
    out.text(ticket.requestId())
        .number(ticket.attempt())
        .flag(ticket.open())
        .number(ticket.dueMs())
        .bits(ticket.hash())
        .list(ticket.witnesses(), StateWriter::bits);
  }

  private static RequestState readTicket(StateReader in) {
    return new RequestState(
        in.text(), in.integer(), in.flag(), in.number(), in.bits(), in.list(StateReader::bits));
  }

  private static StateWriter writeTarget(StateWriter out, Target target) {
    return writePartition(out.constant(target.action()), target.partition());
  }

  private static Target readTarget(StateReader in) {
    return new Target(in.constant(MaintenanceAction.class), readPartition(in));
  }

  private static StateWriter writePartition(StateWriter out, Partition partition) {
    return out.number(partition.specId()).map(partition.values(), StateWriter::optionalText);
  }

  private static Partition readPartition(StateReader in) {
    int specId = in.integer();
    Map<String, @Nullable String> values = new LinkedHashMap<>(); // In the order of the spec.
    for (int left = in.integer(); left > 0; left--) {
      values.put(in.text(), in.optionalText());
    }
    return new Partition(specId, values);
  }
}
