package dev.bergwatch.analysis.maintenance;

import dev.bergwatch.connectors.state.StateCodec;
import dev.bergwatch.connectors.state.StateReader;
import dev.bergwatch.connectors.state.StateWriter;
import dev.bergwatch.model.event.MaintenanceAction;
import dev.bergwatch.model.event.MaintenanceRequest;
import dev.bergwatch.model.event.MaintenanceStatement;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The state as bytes. A released format is never changed: add a version, and keep reading this. */
public final class MaintenanceStateFormat {
  public static final StateCodec<MaintenanceState> CODEC =
      StateCodec.of("maintenance state", MaintenanceStateFormat::write, in -> read(in, 1))
          .withPackedFormat(MaintenanceStateFormat::write, in -> read(in, 2))
          .withPackedFormat(MaintenanceStateFormat::write, in -> read(in, 3))
          .withPackedFormat(MaintenanceStateFormat::write, in -> read(in, 4));

  private MaintenanceStateFormat() {}

  private static void write(MaintenanceState state, StateWriter out) {
    out.text(state.catalog)
        .text(state.subject)
        .optionalText(state.uuid)
        .optionalText(state.metadataFile)
        .number(state.versionMs)
        .map(state.properties, StateWriter::text)
        .bits(state.settingsHash);
    writeCandidates(out, state.waiting);
    writeCandidates(out, state.checking);
    out.list(
            state.requests.entrySet(),
            (each, entry) -> writeRequest(writeTarget(each, entry.getKey()), entry.getValue()))
        .flag(state.overflowed)
        .number(state.reviewAtMs)
        .number(state.notBeforeMs)
        .number(state.failures);
  }

  private static MaintenanceState read(StateReader in, int format) {
    MaintenanceState state = new MaintenanceState();
    state.catalog = in.text();
    state.subject = in.text();
    state.uuid = in.optionalText();
    state.metadataFile = in.optionalText();
    state.versionMs = in.number();
    state.properties.putAll(in.map(StateReader::text));
    state.settingsHash = in.bits();
    state.waiting = readCandidates(in);
    state.checking = readCandidates(in);
    for (int left = in.integer(); left > 0; left--) {
      state.requests.put(readTarget(in), readRequest(in, format));
    }
    state.overflowed = in.flag();
    state.reviewAtMs = in.number();
    state.notBeforeMs = in.number();
    state.failures = in.integer();
    return state;
  }

  private static void writeCandidates(StateWriter out, Candidates candidates) {
    out.optional(candidates.whole, MaintenanceStateFormat::writeWait)
        .optional(candidates.metadata, MaintenanceStateFormat::writeWait)
        .list(
            candidates.partitions.entrySet(),
            (each, entry) -> writeWait(writePartition(each, entry.getKey()), entry.getValue()))
        .list(candidates.rechecks, MaintenanceStateFormat::writeTarget);
  }

  private static Candidates readCandidates(StateReader in) {
    Candidates candidates = new Candidates();
    candidates.whole = in.optional(MaintenanceStateFormat::readWait);
    candidates.metadata = in.optional(MaintenanceStateFormat::readWait);
    for (int left = in.integer(); left > 0; left--) {
      candidates.partitions.put(readPartition(in), readWait(in));
    }
    candidates.rechecks.addAll(in.list(MaintenanceStateFormat::readTarget));
    return candidates;
  }

  private static void writeWait(StateWriter out, Wait wait) {
    out.number(wait.firstSeenMs()).number(wait.lastSeenMs()).number(wait.lastCommitMs());
  }

  private static Wait readWait(StateReader in) {
    return new Wait(in.number(), in.number(), in.number());
  }

  private static void writeRequest(StateWriter out, RequestState request) {
    out.text(request.requestId())
        .number(request.attempt())
        .flag(request.open())
        .number(request.dueMs())
        .bits(request.hash())
        .list(request.witnesses(), StateWriter::bits)
        .optional(request.sent(), MaintenanceStateFormat::writeSent);
  }

  private static RequestState readRequest(StateReader in, int format) {
    return new RequestState(
        in.text(),
        in.integer(),
        in.flag(),
        in.number(),
        in.bits(),
        in.list(StateReader::bits),
        format < 3 ? null : in.optional(from -> readSent(from, format)));
  }

  private static void writeSent(StateWriter out, RequestState.Sent sent) {
    out.number(sent.timeMs())
        .optionalText(sent.snapshotId())
        .list(sent.reasons(), StateWriter::constant)
        .number(sent.files())
        .number(sent.bytes())
        .number(sent.expectedFilesAfter())
        .bits(Double.doubleToLongBits(sent.priority()))
        .text(sent.sql())
        .map(sent.engines(), MaintenanceStateFormat::writeStatement);
  }

  private static RequestState.Sent readSent(StateReader in, int format) {
    return new RequestState.Sent(
        in.number(),
        in.optionalText(),
        in.list(from -> from.constant(MaintenanceRequest.Reason.class)),
        in.number(),
        in.number(),
        in.number(),
        Double.longBitsToDouble(in.bits()),
        in.text(),
        format < 4 ? Map.of() : in.map(MaintenanceStateFormat::readStatement));
  }

  private static void writeStatement(StateWriter out, MaintenanceStatement statement) {
    out.optionalText(statement.setup())
        .optionalText(statement.sql())
        .optionalText(statement.note())
        .optionalText(statement.whyNot());
  }

  private static MaintenanceStatement readStatement(StateReader in) {
    return new MaintenanceStatement(
        in.optionalText(), in.optionalText(), in.optionalText(), in.optionalText());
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
