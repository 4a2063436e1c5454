package dev.bergwatch.job.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bergwatch.job.config.Config;
import org.apache.flink.runtime.jobgraph.JobVertex;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.junit.jupiter.api.Test;

class PipelineTest {

  @Test
  void eventsAreWrittenAndFilteredBeforeTheyLeaveTheSourcesTask() {
    StreamExecutionEnvironment env = StreamExecutionEnvironment.createLocalEnvironment(2);
    Pipeline.addTo(
        env,
        Config.parse(
            """
            catalogs: {lake: {type: hadoop, warehouse: /lake}}
            kafka: {bootstrap.servers: "127.0.0.1:9092"}
            """));

    JobVertex source =
        env.getStreamGraph().getJobGraph().getVerticesSortedTopologicallyFromSources().get(0);

    assertThat(source.getName())
        .startsWith("Source: metadata")
        .contains("files-out: Writer", "changes-out: Writer")
        .contains("Events for rules", "Events for lineage", "Events for dependencies", "Failures");
  }
}
