apiVersion: flink.apache.org/v1beta1
kind: FlinkDeployment
metadata:
  name: bergwatch
spec:
  flinkConfiguration:
    execution.checkpointing.dir: s3://example-flink/bergwatch/checkpoints
    execution.checkpointing.savepoint-dir: s3://example-flink/bergwatch/savepoints
    high-availability.storageDir: s3://example-flink/bergwatch/ha
  # No standby JobManager: the Service would send it half the notifications, and it does not listen.
  job:
    parallelism: 2
