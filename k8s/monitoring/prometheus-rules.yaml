# Alerts on bergwatch itself, for the metrics of Flink's Prometheus reporter, or of /metrics.
groups:
  - name: bergwatch
    rules:
      - alert: BergwatchDown
        expr: absent(flink_taskmanager_job_task_operator_bergwatch_tablesWatched)
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: bergwatch is not running
          description: No reader reports metrics. Nothing is lost while table history is retained, but nothing is reported.
      - alert: BergwatchGap
        expr: sum by (job_name) (increase(flink_taskmanager_job_task_operator_bergwatch_gaps[10m])) > 0
        labels: {severity: warning}
        annotations:
          summary: bergwatch could not report some changes
          description: Read the gap.detected events. If it recurs, keep snapshots and metadata files for longer.
      - alert: BergwatchCatalogFailing
        expr: max by (job_name) (flink_taskmanager_job_task_operator_bergwatch_catalogsFailing) > 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: bergwatch cannot list a catalog
          description: bergwatch status names the catalog and the cause.
      - alert: BergwatchTablesFailing
        expr: sum by (job_name) (flink_taskmanager_job_task_operator_bergwatch_tablesFailing) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: bergwatch cannot read some tables
          description: bergwatch status names the tables and the causes.
      - alert: BergwatchPollsLate
        expr: max by (job_name) (flink_taskmanager_job_task_operator_bergwatch_oldestPollAgeMs) > 300000
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: A table has not been polled for five minutes
          description: Either Kafka is not taking events, or watch.max-polls-per-second is too low for this many tables.
      - alert: BergwatchLagging
        expr: max by (job_name) (flink_taskmanager_job_task_operator_bergwatch_commitLagMs) > 300000
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Events leave more than five minutes after their commit
          description: Look at the tables that are behind, and at back pressure from Kafka.
      - alert: BergwatchCheckpointsStalled
        expr: sum by (job_name) (increase(flink_jobmanager_job_numberOfCompletedCheckpoints{job_name="bergwatch"}[10m])) == 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: bergwatch completes no checkpoints
          description: New tables, renames and drops wait for one, as does all output under exactly-once.
      - alert: BergwatchWebhooksFailing
        expr: sum by (job_name) (increase(flink_taskmanager_job_task_operator_bergwatch_webhookFailures[10m])) > 0
        labels: {severity: warning}
        annotations:
          summary: Alerts are not reaching a webhook
          description: They are still in the alerts topic. The log names the webhook.
      - alert: BergwatchNotificationsMissing
        expr: sum by (job_name) (increase(flink_taskmanager_job_task_operator_bergwatch_changesWithoutNotification[10m])) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Tables keep changing without a notification
          description: Polling still finds each change, but late and without its author. Look at the hook, topic or queue.
