package dev.bergwatch.connectors.lifecycle;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bergwatch.connectors.catalog.Listing;
import dev.bergwatch.connectors.catalog.Listing.BlindSpot;
import dev.bergwatch.connectors.catalog.Listing.Scope;
import dev.bergwatch.connectors.catalog.TableName;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Whether a table is new, beside a level that can never be listed. */
class ListingHistoryTest {
  private static final BlindSpot ROOT = new BlindSpot(List.of(), Scope.NAMESPACES, "");
  private static final BlindSpot SALES = new BlindSpot(List.of("sales"), Scope.BOTH, "");
  private static final BlindSpot OWN_TABLES = new BlindSpot(List.of("sales"), Scope.TABLES, "");

  private ListingHistory history = ListingHistory.NONE;

  @Test
  void aTableIsNewInANamedNamespaceOnceThatHasBeenListed() {
    isNew("hr.first", ROOT, SALES);
    assertThat(isNew("sales.old", ROOT)).isFalse();
    assertThat(isNew("sales.fresh", ROOT)).isTrue();
    assertThat(isNew("ops.old")).isFalse();
  }

  @Test
  void aTableIsNewBelowANamespaceWhoseOwnTablesCannotBeListed() {
    isNew("hr.first", SALES);
    assertThat(isNew("sales.eu.old", OWN_TABLES)).isFalse();
    assertThat(isNew("sales.us.fresh", OWN_TABLES)).isTrue();
    assertThat(isNew("sales.old")).isFalse();
  }

  private boolean isNew(String subject, BlindSpot... spots) {
    TableName table = TableName.parse("lake", subject);
    Listing listing = new Listing(Set.of(table), List.of(spots), Set.of(List.of("sales")));
    history = history.after(listing, "globs", Set.of(table));
    return history.isNew(table);
  }
}
