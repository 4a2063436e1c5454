# From the repository's root, after `mvn package`:
#   docker build --file k8s/Dockerfile --tag bergwatch:0.1.0 .
ARG FLINK_IMAGE=flink:2.1-java17
FROM ${FLINK_IMAGE}

# For checkpoints on S3. The image's opt/ also has plugins for GCS and Azure.
RUN mkdir -p /opt/flink/plugins/s3 \
 && cp /opt/flink/opt/flink-s3-fs-presto-*.jar /opt/flink/plugins/s3/

# Jars for other catalogs and storage go into the same folder.
COPY job/target/bergwatch-job-*-cluster.jar /opt/flink/usrlib/bergwatch.jar

# Flink's own user, by number, so that Kubernetes can tell it is not root.
USER 9999:9999
