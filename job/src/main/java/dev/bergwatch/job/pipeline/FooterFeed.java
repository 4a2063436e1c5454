package dev.bergwatch.job.pipeline;

import dev.bergwatch.analysis.footers.FooterSettings;
import dev.bergwatch.connectors.catalog.ConfiguredCatalog;
import dev.bergwatch.job.config.Config;
import dev.bergwatch.job.operator.ChooseFiles;
import dev.bergwatch.job.operator.ReadFooters;
import dev.bergwatch.model.event.Event;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.flink.streaming.api.datastream.AsyncDataStream;
import org.apache.flink.streaming.api.datastream.DataStream;

/** The footer feed, as the pipeline sees it. */
public final class FooterFeed {
  /** Flink's queue blocks when it is full, so it must outsize the reads that we admit. */
  private static final int SPARE_CAPACITY = 1024;

  /** Flink's value for none: its timeout would fail the job, while ours skips the file. */
  private static final long NO_TIMEOUT = 0;

  private FooterFeed() {}

  /** Whether the feed needs a producer for the {@code files} topic. */
  public static boolean enabled(Config config) {
    return config.footers().enabled();
  }

  /** From every event of the source to {@code file.inspected} events, without a shuffle. */
  public static DataStream<Event> attach(DataStream<Event> events, Config config) {
    FooterSettings settings = config.footers();
    List<ConfiguredCatalog> catalogs =
        config.catalogs().entrySet().stream()
            .map(catalog -> new ConfiguredCatalog(catalog.getKey(), catalog.getValue()))
            .toList();
    DataStream<Event> chosen =
        events.filter(new ChooseFiles(settings)).uid("footers-choose").name("Choose footers");
    return AsyncDataStream.unorderedWait(
            chosen,
            new ReadFooters(settings, catalogs, config.masking()),
            NO_TIMEOUT,
            TimeUnit.MILLISECONDS,
            settings.concurrency() + settings.queue() + SPARE_CAPACITY)
        .returns(events.getType())
        .uid("footers-read")
        .name("Read footers");
  }
}
