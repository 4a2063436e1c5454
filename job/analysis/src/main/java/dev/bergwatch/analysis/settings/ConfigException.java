package dev.bergwatch.analysis.settings;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;

/** A configuration that cannot be used. The message has one line per problem, in file order. */
public final class ConfigException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final String file;
  private final transient List<Problem> problems;

  ConfigException(String file, Collection<Problem> problems) {
    this.file = file;
    this.problems =
        problems.stream().distinct().sorted(Comparator.comparingInt(Problem::line)).toList();
  }

  ConfigException(String file, int line, String message) {
    this(file, List.of(new Problem(line, message)));
  }

  public List<Problem> problems() {
    return problems;
  }

  public List<String> lines() {
    return problems.stream().map(each -> each.in(file)).toList();
  }

  @Override
  public String getMessage() {
    return String.join("\n", lines());
  }
}
