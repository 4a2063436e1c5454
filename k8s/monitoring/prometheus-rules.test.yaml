# promtool test rules prometheus-rules.test.yaml
rule_files: [prometheus-rules.yaml]
tests:
  - name: a healthy job, with old gaps and a short outage, raises nothing
    interval: 1m
    input_series:
      - series: 'flink_taskmanager_job_task_operator_bergwatch_tablesWatched{job_name="bergwatch"}'
        values: 9x30
      - series: 'flink_taskmanager_job_task_operator_bergwatch_gaps{job_name="bergwatch"}'
        values: 2x30
      - series: 'flink_taskmanager_job_task_operator_bergwatch_catalogsFailing{job_name="bergwatch"}'
        values: 0x10 1 1 0x20
      - series: 'flink_taskmanager_job_task_operator_bergwatch_tablesFailing{job_name="bergwatch"}'
        values: 0x10 9 9 0x20
      - series: 'flink_taskmanager_job_task_operator_bergwatch_oldestPollAgeMs{job_name="bergwatch"}'
        values: 900x30
      - series: 'flink_taskmanager_job_task_operator_bergwatch_commitLagMs{job_name="bergwatch"}'
        values: 1200x30
      - series: 'flink_taskmanager_job_task_operator_bergwatch_changesWithoutNotification{job_name="bergwatch"}'
        values: 0x15 1x15
      - series: 'flink_taskmanager_job_task_operator_bergwatch_webhookFailures{job_name="bergwatch"}'
        values: 1x30
      - series: 'flink_jobmanager_job_numberOfCompletedCheckpoints{job_name="bergwatch"}'
        values: 0+6x30
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples: []
  - name: each trouble raises its alert
    interval: 1m
    input_series:
      - series: 'flink_taskmanager_job_task_operator_bergwatch_tablesWatched{job_name="bergwatch"}'
        values: 9x30
      - series: 'flink_taskmanager_job_task_operator_bergwatch_gaps{job_name="bergwatch"}'
        values: 0x15 1x15
      - series: 'flink_taskmanager_job_task_operator_bergwatch_catalogsFailing{job_name="bergwatch"}'
        values: 1x30
      - series: 'flink_taskmanager_job_task_operator_bergwatch_tablesFailing{job_name="bergwatch"}'
        values: 3x30
      - series: 'flink_taskmanager_job_task_operator_bergwatch_oldestPollAgeMs{job_name="bergwatch"}'
        values: 400000x30
      - series: 'flink_taskmanager_job_task_operator_bergwatch_commitLagMs{job_name="bergwatch"}'
        values: 400000x30
      - series: 'flink_taskmanager_job_task_operator_bergwatch_webhookFailures{job_name="bergwatch"}'
        values: 0+1x30
      - series: 'flink_taskmanager_job_task_operator_bergwatch_changesWithoutNotification{job_name="bergwatch"}'
        values: 0+1x30
      - series: 'flink_jobmanager_job_numberOfCompletedCheckpoints{job_name="bergwatch"}'
        values: 7x30
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples:
          - {labels: '{alertname="BergwatchGap"}', value: 1}
          - {labels: '{alertname="BergwatchCatalogFailing"}', value: 1}
          - {labels: '{alertname="BergwatchTablesFailing"}', value: 1}
          - {labels: '{alertname="BergwatchPollsLate"}', value: 1}
          - {labels: '{alertname="BergwatchLagging"}', value: 1}
          - {labels: '{alertname="BergwatchCheckpointsStalled"}', value: 1}
          - {labels: '{alertname="BergwatchWebhooksFailing"}', value: 1}
          - {labels: '{alertname="BergwatchNotificationsMissing"}', value: 1}
  - name: no metrics at all
    interval: 1m
    input_series: []
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples:
          - {labels: '{alertname="BergwatchDown"}', value: 1}
