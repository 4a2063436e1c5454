apiVersion: flink.apache.org/v1beta1
kind: FlinkDeployment
metadata:
  name: bergwatch
spec:
  flinkConfiguration:
    execution.checkpointing.dir: s3://example-flink/bergwatch/checkpoints
    execution.checkpointing.savepoint-dir: s3://example-flink/bergwatch/savepoints
    high-availability.storageDir: s3://example-flink/bergwatch/ha
  jobManager:
    replicas: 2 # a standby shortens a failover
  job:
    parallelism: 2
