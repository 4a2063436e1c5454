package dev.bergwatch.connectors.detect;

import static dev.bergwatch.connectors.catalog.CatalogCheck.expect;
import static dev.bergwatch.connectors.detect.Sweeping.pointers;

import dev.bergwatch.connectors.testing.Lake;
import dev.bergwatch.connectors.testing.TestTable;
import dev.bergwatch.model.event.AuthorClaim;
import dev.bergwatch.model.event.VersionAttributed.Evidence;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.projectnessie.client.NessieClientBuilder;
import org.projectnessie.client.api.NessieApiV2;
import org.projectnessie.model.Branch;
import org.projectnessie.model.CommitMeta;
import org.projectnessie.model.ContentKey;
import org.projectnessie.model.IcebergTable;
import org.projectnessie.model.Operation;
import org.projectnessie.model.Tag;

/**
 * Authors, and what is left when Nessie's log cannot be followed.
 *
 * @param access the file in which {@code .ci/catalogs/Nessie.java} finds its user and its refusals
 */
public record NessieSweepCheck(Lake lake, NessieApiV2 api, Path access) {
  private static final String WANTED = "lake.web.*";

  /** The lake's writer must be the user {@code etl}. */
  public static void play(Lake lake, Path access) throws IOException {
    try (NessieApiV2 api =
            NessieClientBuilder.createClientBuilder(null, null)
                .withUri(lake.properties().get("uri"))
                .build(NessieApiV2.class);
        Sweeping sweeps = Sweeping.of(lake, WANTED)) {
      NessieSweepCheck check = new NessieSweepCheck(lake, api, access);
      check.authors(sweeps);
      check.withoutTheLog(sweeps, lake.load("web.hits"));
      check.manyPages(sweeps);
    }
  }

  private void authors(Sweeping sweeps) throws IOException {
    TestTable clicks = lake.create("web.clicks");
    String created = clicks.metadataFile();
    expect("the claims of a first sweep", claims(sweeps.sweep()), List.of());
    String position = sweeps.detector().position();

    clicks.set("a", "1");
    AuthorClaim claimed = claim("etl", Evidence.NESSIE_AUTHOR, clicks);
    Files.writeString(access, "user operator");
    clicks.set("a", "2");
    Files.delete(access);
    List<AuthorClaim> both = List.of(claimed, claim("operator", Evidence.NESSIE_COMMITTER, clicks));
    Sweep sweep = sweeps.sweep();
    expect("the authors", claims(sweep), both);
    expect(
        "the hints and requests", List.of(sweep.hints().size(), sweep.requests()), List.of(2, 3));

    String renamedAt = sweeps.detector().position();
    lake.rename("web.clicks", "web.hits");
    expect("the claims of a rename", claims(sweeps.sweep()), List.of());
    restart(position, both);
    restart(renamedAt, List.of());
    restart("ab".repeat(32), List.of());

    lake.repoint("web.hits", created);
    sweep = sweeps.sweep();
    expect("a rollback", pointers(sweep), sweeps.polled("web.hits"));
    expect("its claims", claims(sweep), List.of());
  }

  private void restart(String position, List<AuthorClaim> claims) {
    try (Sweeping restarted = Sweeping.of(lake, Map.of(), position, WANTED)) {
      Sweep sweep = restarted.sweep();
      expect("the claims after a restart", claims(sweep), claims);
      Map<String, String> present = pointers(sweep);
      present.remove("web.clicks", Sweeping.GONE);
      expect("the pointers after a restart", present, restarted.polled("web.hits"));
    }
  }

  private void withoutTheLog(Sweeping sweeps, TestTable hits) throws IOException {
    Branch early = api.getDefaultBranch();
    api.createReference().sourceRefName("main").reference(Tag.of("v1", early.getHash())).create();
    try (Sweeping tag = Sweeping.of(lake, Map.of("ref", "v1"), null, WANTED);
        Sweeping hash = Sweeping.of(lake, Map.of("ref.hash", early.getHash()), null, WANTED)) {
      hits.set("b", "1");
      lake.create("web.secret");
      for (Sweeping fixed : List.of(tag, hash)) {
        expect("a fixed reference", pointers(fixed.sweep()), fixed.polled("web.hits"));
        expect("its next sweep", fixed.sweep(), new Sweep(List.of(), 0, 1));
      }
    }
    Files.writeString(access, "refuse LIST_COMMIT_LOG");
    Sweep sweep = sweeps.sweep();
    expect("no right to the log", pointers(sweep), sweeps.polled("web.hits", "web.secret"));
    expect(
        "its claims and requests", List.of(claims(sweep), sweep.requests()), List.of(List.of(), 3));

    Files.writeString(access, "refuse READ_ENTITY_VALUE web.secret");
    expect(
        "no right to one table",
        pointers(sweeps.sweepAll()),
        Map.of("web.hits", hits.metadataFile(), "web.secret", Sweeping.GONE));
    Files.delete(access);

    api.assignBranch().branch(api.getDefaultBranch()).assignTo(early).assign();
    sweep = sweeps.sweep();
    expect("a reassigned branch", pointers(sweep), sweeps.polled("web.hits"));
    expect(
        "its claims and requests", List.of(claims(sweep), sweep.requests()), List.of(List.of(), 3));
  }

  private void manyPages(Sweeping sweeps) throws IOException {
    Branch head = api.getDefaultBranch();
    List<String> files = IntStream.range(0, 260).mapToObj(i -> "f" + i).toList();
    for (String file : files) {
      head =
          api.commitMultipleOperations()
              .branch(head)
              .commitMeta(CommitMeta.builder().message("Create").author("loader").build())
              .operation(
                  Operation.Put.of(ContentKey.of("web", file), IcebergTable.of(file, 1, 0, 0, 0)))
              .commit();
    }
    expect(
        "two pages of the log",
        claims(sweeps.sweep()).stream().map(AuthorClaim::version).toList(),
        files);
    expect("two pages of tables", sweeps.sweepAll().hints().size(), 261);
  }

  private static AuthorClaim claim(String actor, Evidence evidence, TestTable table) {
    return new AuthorClaim(actor, evidence, table.metadataFile().replaceAll(".*/", ""));
  }

  private static List<AuthorClaim> claims(Sweep sweep) {
    return sweep.hints().stream().map(Hint::claim).filter(Objects::nonNull).toList();
  }
}
