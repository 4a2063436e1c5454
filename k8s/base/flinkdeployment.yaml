apiVersion: flink.apache.org/v1beta1
kind: FlinkDeployment
metadata:
  name: bergwatch
spec:
  image: bergwatch:0.1.0
  flinkVersion: v2_1 # needs operator 1.13 or later
  serviceAccount: bergwatch
  flinkConfiguration:
    # An overlay points these three at storage that outlives the pods.
    execution.checkpointing.dir: s3://your-bucket/bergwatch/checkpoints
    execution.checkpointing.savepoint-dir: s3://your-bucket/bergwatch/savepoints
    high-availability.storageDir: s3://your-bucket/bergwatch/ha
    high-availability.type: kubernetes
    execution.checkpointing.interval: 10s
    execution.checkpointing.externalized-checkpoint-retention: RETAIN_ON_CANCELLATION
    restart-strategy.type: exponential-delay
    taskmanager.numberOfTaskSlots: "1"
    # State is small and lives on the heap, which gets the 40% that RocksDB would.
    state.backend.type: hashmap
    taskmanager.memory.managed.size: "0"
    web.submit.enable: "false"
    metrics.reporter.prom.factory.class: org.apache.flink.metrics.prometheus.PrometheusReporterFactory
    metrics.reporter.prom.port: "9249"
  # Operators after 1.15 prefer `resources`, which 1.13 to 1.15 do not know.
  jobManager:
    resource:
      cpu: 0.5
      memory: 1536m
  taskManager:
    resource:
      cpu: 2
      memory: 3072m
  job:
    jarURI: local:///opt/flink/usrlib/bergwatch.jar
    entryClass: dev.bergwatch.job.cluster.ClusterJob
    args: [--config, /etc/bergwatch/config/bergwatch.yaml]
    parallelism: 1
    # The operator's default, stateless, would forget every table's position at each change.
    upgradeMode: last-state
  podTemplate:
    metadata:
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "9249"
    spec:
      securityContext:
        runAsNonRoot: true
        runAsUser: 9999
        runAsGroup: 9999
        fsGroup: 9999
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: flink-main-container
          ports:
            - name: metrics
              containerPort: 9249
            - name: notifications # only the JobManager listens
              containerPort: 8090
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop: [ALL]
          volumeMounts:
            - name: bergwatch-config
              mountPath: /etc/bergwatch/config
              readOnly: true
            - name: bergwatch-secrets
              mountPath: /etc/bergwatch/secrets
              readOnly: true
      volumes:
        - name: bergwatch-config
          configMap:
            name: bergwatch-config
        # Each key is a file, which the configuration names as ${file:/etc/bergwatch/secrets/KEY}.
        - name: bergwatch-secrets
          secret:
            secretName: bergwatch-secrets
            optional: true
            defaultMode: 288 # 0440
