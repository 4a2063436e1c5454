package dev.bergwatch.connectors.detect;

import dev.bergwatch.connectors.catalog.TableName;
import dev.bergwatch.connectors.storage.Failures;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.common.DynFields;
import org.apache.iceberg.nessie.NessieCatalog;
import org.apache.iceberg.nessie.NessieIcebergClient;
import org.jspecify.annotations.Nullable;
import org.projectnessie.error.NessieBadRequestException;
import org.projectnessie.error.NessieForbiddenException;
import org.projectnessie.error.NessieNotFoundException;
import org.projectnessie.model.Branch;
import org.projectnessie.model.ContentKey;
import org.projectnessie.model.LogResponse.LogEntry;
import org.projectnessie.model.Reference;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Follows a Nessie branch by its commit log. Where the log cannot say what changed, a diff does, or
 * else a reading of every table. Those two name no author.
 */
final class NessieSweeper implements Sweeper {
  private static final Logger LOG = LoggerFactory.getLogger(NessieSweeper.class);

  /** How many locations are remembered, so that a commit which repeats one claims nothing. */
  private static final int MAX_LOCATIONS = 20_000;

  private final DynFields.UnboundField<NessieIcebergClient> client =
      DynFields.builder().hiddenImpl(NessieCatalog.class, "client").build();
  private final Set<Long> locations = new LinkedHashSet<>();
  private final boolean fixedHash;
  private @Nullable String position;
  private boolean first = true;

  NessieSweeper(@Nullable String position, boolean fixedHash) {
    this.position = position;
    this.fixedHash = fixedHash;
  }

  @Override
  public Sweep sweep(Catalog catalog, Pass pass) {
    try {
      return sweep(head(client.get(catalog), pass), pass);
    } catch (NessieNotFoundException e) {
      throw new UncheckedIOException("Cannot read the pointers of catalog " + pass.catalog(), e);
    }
  }

  @Override
  public @Nullable String position() {
    return position;
  }

  /** Polls stay at the hash that a tag had when the catalog was opened, so sweeps do too. */
  private NessieTree head(NessieIcebergClient nessie, Pass pass) throws NessieNotFoundException {
    Reference ref = nessie.getReference();
    if (ref instanceof Branch && !fixedHash) {
      pass.countRequest();
      ref = nessie.getApi().getReference().refName(ref.getName()).get();
    }
    return new NessieTree(
        nessie.getApi(), ref.getName(), Objects.requireNonNull(ref.getHash()), pass);
  }

  private Sweep sweep(NessieTree head, Pass pass) throws NessieNotFoundException {
    boolean whole = first || pass.isForAll();
    NessieCommits commits = NessieCommits.NONE;
    String old = position;
    if (old != null && !old.equals(head.hash())) {
      Optional<NessieCommits> logged = readLog(old, head);
      commits = logged.orElse(commits);
      whole = whole || (logged.isEmpty() && !readDiff(old, head));
    }
    if (whole) {
      head.seeAll();
    } else {
      head.see(pass.asked().stream().map(name -> ContentKey.of(name.parts())).toList());
    }
    Sweep net = pass.finish(whole);
    first = false;
    position = head.hash();
    remember(commits.locations());
    return new Sweep(merge(commits.hints(), net.hints()), net.requests(), net.tables());
  }

  /**
   * A reader need not have the right to the log. Other failures are tried again, for its authors.
   */
  private Optional<NessieCommits> readLog(String old, NessieTree head) {
    try {
      Optional<List<LogEntry>> log = NessieLog.since(old, head);
      return log.isEmpty()
          ? Optional.empty()
          : Optional.of(NessieCommits.of(log.get(), head.at(old), locations));
    } catch (NessieNotFoundException | NessieForbiddenException | NessieBadRequestException e) {
      LOG.debug("Cannot read the log of {}: {}", head.ref(), Failures.describe(e));
      return Optional.empty();
    }
  }

  private static boolean readDiff(String old, NessieTree head) {
    try {
      head.seeChangesSince(old);
      return true;
    } catch (NessieNotFoundException | NessieForbiddenException | NessieBadRequestException e) {
      LOG.debug("Cannot read a diff of {}: {}", head.ref(), Failures.describe(e));
      return false;
    }
  }

  private void remember(Set<Long> more) {
    locations.addAll(more);
    for (Iterator<Long> oldest = locations.iterator(); locations.size() > MAX_LOCATIONS; ) {
      oldest.next();
      oldest.remove();
    }
  }

  /** The log's hints, and then those that say something else of their table than its last did. */
  private static List<Hint> merge(List<Hint> logged, List<Hint> net) {
    Map<@Nullable TableName, Hint> last = new HashMap<>();
    logged.forEach(hint -> last.put(hint.name(), hint));
    List<Hint> hints = new ArrayList<>(logged);
    for (Hint hint : net) {
      Hint said = last.get(hint.name());
      if (said == null || !Objects.equals(said.metadataFile(), hint.metadataFile())) {
        hints.add(hint);
      }
    }
    return hints;
  }
}
