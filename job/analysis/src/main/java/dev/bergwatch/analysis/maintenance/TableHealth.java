package dev.bergwatch.analysis.maintenance;

import dev.bergwatch.connectors.catalog.TableHead;
import dev.bergwatch.connectors.scan.Profiler;
import dev.bergwatch.connectors.scan.TableProfile;
import dev.bergwatch.connectors.storage.Failures;
import dev.bergwatch.connectors.storage.SetupException;
import dev.bergwatch.model.event.MaintenanceAction;
import dev.bergwatch.model.event.MaintenanceRequest;
import dev.bergwatch.model.policy.Masking;
import java.util.List;

/**
 * The job's plan for a whole table, made on demand, with the table's figures.
 *
 * @param requests the highest priority first
 * @param causes who makes the small files; none unless a partition has too many
 * @param enabled false if maintenance is turned off for the table
 * @param problems one line for each of the table's own settings that is ignored
 */
public record TableHealth(
    TableProfile profile,
    List<MaintenanceRequest> requests,
    List<SmallFileCause> causes,
    boolean enabled,
    List<String> problems) {

  /** The requests alone, for half the reading. None where maintenance is off. */
  public static List<MaintenanceRequest> requestsOf(
      TableHead head, MaintenanceSettings settings, Masking masking) {
    if (!settings.enabled()) {
      return List.of();
    }
    MaintenancePlan plan =
        new MaintenancePlanner(settings, masking)
            .plan(head, PlanScope.WHOLE_TABLE, Dialects.of(head.name(), settings));
    return plan.plannedActions().stream().map(plan::request).toList();
  }

  /**
   * Reads every manifest of the current snapshot.
   *
   * @throws SetupException if Iceberg cannot plan for the table
   */
  public static TableHealth of(
      TableHead head, MaintenanceSettings settings, Masking masking, Dialects dialects) {
    try {
      MaintenancePlan plan =
          new MaintenancePlanner(settings, masking).plan(head, PlanScope.WHOLE_TABLE, dialects);
      Policy policy = settings.policyOf(head.name().key(), plan.options());
      TableProfile profile = Profiler.profile(head, policy.rules(), masking);
      List<MaintenanceRequest> requests =
          plan.plannedActions().stream().map(plan::request).toList();
      boolean fragmented =
          requests.stream().anyMatch(TableHealth::mergesDataFiles)
              || profile.worstPartitions().stream()
                  .anyMatch(partition -> partition.smallFiles() >= policy.rules().minInputFiles());
      return new TableHealth(
          profile,
          requests,
          fragmented
              ? SmallFileWriters.of(head.metadata(), profile.data().targetFileSizeBytes(), masking)
              : List.of(),
          policy.enabled(),
          plan.options().problems());
    } catch (SetupException e) {
      throw e;
    } catch (RuntimeException e) {
      throw new SetupException(
          "Iceberg cannot plan maintenance for %s: %s".formatted(head.name(), Failures.describe(e)),
          "Check that the table's manifests can be read");
    }
  }

  private static boolean mergesDataFiles(MaintenanceRequest request) {
    return request.action() == MaintenanceAction.REWRITE_DATA_FILES
        && request.reasons().contains(MaintenanceRequest.Reason.SMALL_FILES)
        && request.files() > request.expectedFilesAfter();
  }
}
