package dev.bergwatch.cli.command;

import dev.bergwatch.analysis.settings.Spelling;
import dev.bergwatch.analysis.settings.Values;
import dev.bergwatch.analysis.text.Text;
import dev.bergwatch.cli.options.BrokerOptions;
import dev.bergwatch.cli.options.TopicReader;
import dev.bergwatch.cli.terminal.CommandFailure;
import dev.bergwatch.cli.terminal.EventLine;
import dev.bergwatch.cli.terminal.StopSignal;
import dev.bergwatch.cli.terminal.Subcommand;
import dev.bergwatch.connectors.kafka.Topic;
import dev.bergwatch.job.config.Config;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.policy.Glob;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "tail",
    description = "Read the job's topics back, one line per event.",
    sortOptions = false,
    footer = {
      "  bergwatch tail --config bergwatch.yaml",
      "  bergwatch tail -b localhost:9092 --table 'lake.sales.*' --since 2h",
      "  bergwatch tail -c bergwatch.yaml --type 'file.*' --once --json"
    })
final class TailCommand extends Subcommand implements Runnable {
  private static final String LINEAGE = "lineage";

  private long printed;

  @Mixin private BrokerOptions broker;

  @Option(
      names = "--table",
      paramLabel = "GLOB",
      split = ",",
      description = "Only these tables, with or without the catalog's name.")
  private List<String> tables = new ArrayList<>();

  @Option(
      names = "--type",
      paramLabel = "GLOB",
      split = ",",
      description =
          "Only these event types, such as schema.changed, 'file.*', heartbeat or lineage.")
  private List<String> types = new ArrayList<>();

  @Option(
      names = "--topic",
      paramLabel = "FEED",
      split = ",",
      description =
          "files, changes, alerts, readiness, maintenance or lineage. Default: those that hold the types, else changes, alerts, maintenance and, if it is configured, readiness.")
  private List<Topic> feeds = new ArrayList<>();

  @Option(
      names = "--since",
      paramLabel = "WHEN",
      description = "Start at a send time, a duration ago (2h), or earliest. Default: now.")
  private @Nullable String since;

  @Option(
      names = "--once",
      description = "Print what is there and exit. Starts at earliest unless --since is given.")
  private boolean once;

  @Option(names = "--limit", paramLabel = "N", description = "Exit after N events; 0 is no limit.")
  private long limit;

  @Option(names = "--json", description = "Print each event's JSON.")
  private boolean json;

  @Override
  public void run() {
    if (limit < 0) {
      throw CommandFailure.usage("--limit cannot be negative.", "Use --limit 0 for no limit.");
    }
    Instant start = start();
    Set<String> chosenTypes = chosenTypes();
    List<Glob> chosenTables =
        tables.stream()
            .flatMap(table -> Stream.of(new Glob(table), new Glob("*." + table)))
            .toList();
    Config config = broker.config();
    try (TopicReader reader =
            TopicReader.open(broker.kafka(config), topicsOf(chosenTypes, config));
        StopSignal stop = StopSignal.listen()) {
      if (!once) {
        terminal.note("Reading " + String.join(", ", reader.topics()) + ". Ctrl-C ends it.");
      }
      reader.read(
          start,
          !once,
          batch -> print(batch, chosenTables, chosenTypes) && !stop.requested().isDone());
    }
  }

  private boolean print(
      List<TopicReader.Sent> batch, List<Glob> chosenTables, Set<String> chosenTypes) {
    for (TopicReader.Sent sent : batch) {
      if ((chosenTables.isEmpty() || Glob.anyMatches(chosenTables, sent.key()))
          && isChosen(EventLine.typeOf(sent.json()), chosenTypes)) {
        terminal.println(
            json
                ? Text.safe(new String(sent.json(), StandardCharsets.UTF_8))
                : EventLine.render(terminal, sent.json()));
        if (++printed == limit) {
          return false;
        }
      }
    }
    terminal.flush();
    return true;
  }

  private static boolean isChosen(String type, Set<String> chosen) {
    return chosen.isEmpty() ? !type.equals(EventType.HEARTBEAT.shortName()) : chosen.contains(type);
  }

  private Set<String> chosenTypes() {
    List<String> known =
        Stream.concat(
                Stream.of(EventType.values())
                    .filter(type -> !type.internal())
                    .map(EventType::shortName),
                Stream.of(LINEAGE))
            .toList();
    Set<String> chosen = new HashSet<>();
    for (String type : types) {
      Glob glob = new Glob(EventType.shortNameOf(type.strip()));
      if (known.stream().noneMatch(glob::matches)) {
        throw CommandFailure.usage(
            "No event type matches " + type + ".", Spelling.advice(glob.pattern(), known));
      }
      known.stream().filter(glob::matches).forEach(chosen::add);
    }
    return chosen;
  }

  private Set<Topic> topicsOf(Set<String> chosenTypes, Config config) {
    Set<Topic> topics = EnumSet.noneOf(Topic.class);
    if (!feeds.isEmpty()) {
      topics.addAll(feeds);
    } else if (chosenTypes.isEmpty()) {
      topics.addAll(List.of(Topic.CHANGES, Topic.ALERTS, Topic.MAINTENANCE));
      // Or a user whose rights name the other topics one by one would be refused.
      if (!config.alerts().data().readiness().isEmpty()) {
        topics.add(Topic.READINESS);
      }
    } else {
      chosenTypes.forEach(type -> topics.add(topicOf(type)));
    }
    if (topics.contains(Topic.FILES)) {
      topics.remove(Topic.CHANGES); // It would repeat every table event.
    }
    return topics;
  }

  private static Topic topicOf(String type) {
    if (type.equals(LINEAGE)) {
      return Topic.LINEAGE;
    }
    return switch (EventType.named(type).orElseThrow().route()) {
      case ALERT -> Topic.ALERTS;
      case MAINTENANCE -> Topic.MAINTENANCE;
      case READINESS -> Topic.READINESS;
      case FILE, INSPECTION -> Topic.FILES;
      case TABLE, AUTHOR, STATUS, SIGNAL, REPLY, VIEW -> Topic.CHANGES;
    };
  }

  private @Nullable Instant start() {
    if (since == null) {
      return once ? Instant.EPOCH : null;
    }
    try {
      if (since.equalsIgnoreCase("earliest")) {
        return Instant.EPOCH;
      }
      return since.matches("\\d{4}-.*|\\d{12,}")
          ? Values.time(since)
          : Instant.now().minus(Values.duration(since));
    } catch (IllegalArgumentException e) {
      throw CommandFailure.usage(
          "Cannot read --since " + since + ".",
          "Give a duration such as 2h, a time such as 2026-01-31T12:00:00Z, or earliest.");
    }
  }
}
