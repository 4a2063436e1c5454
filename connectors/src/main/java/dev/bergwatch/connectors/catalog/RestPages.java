package dev.bergwatch.connectors.catalog;

import dev.bergwatch.connectors.storage.Failures;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Follows a REST listing's page tokens. Iceberg's client does so for as long as there is one. */
final class RestPages {
  private static final int MAX_PAGES = 10_000;
  private static final int MAX_NAMES = 250_000;

  /** A server that pages first and filters afterwards gives many empty pages in a row. */
  private static final int MAX_PAGES_WITHOUT_NEWS = 200;

  /** Pages may overlap while tables are being created, but not again and again. */
  private static final int MAX_REPEATED_PAGES = 3;

  private RestPages() {}

  /**
   * The names on all pages. A token may come back as long as new names come with it, as a cursor
   * that the server keeps does.
   *
   * @param request asks for a page by its token, which is empty for the first
   * @throws Incomplete if a page was read, but the last one was not reached
   */
  static <P, N> List<N> readAll(
      Function<String, P> request,
      Function<P, List<N>> namesOf,
      Function<P, @Nullable String> tokenOf) {
    Set<N> names = new LinkedHashSet<>();
    Set<String> tokens = new HashSet<>();
    int withoutNews = 0;
    int repeated = 0;
    P page = request.apply("");
    for (int pages = 1; ; pages++) {
      List<N> onPage = namesOf.apply(page);
      boolean news = names.addAll(onPage);
      String token = tokenOf.apply(page);
      if (token == null || token.isEmpty()) {
        // Iceberg's builders ask whether it holds null, which an immutable list will not answer.
        return new ArrayList<>(names);
      }
      withoutNews = news ? 0 : withoutNews + 1;
      repeated = news ? 0 : repeated + (onPage.isEmpty() ? 0 : 1);
      if ((!tokens.add(token) && !news)
          || repeated >= MAX_REPEATED_PAGES
          || withoutNews >= MAX_PAGES_WITHOUT_NEWS) {
        throw new Incomplete(names, "The catalog keeps offering a next page, with no new names");
      }
      if (pages >= MAX_PAGES || names.size() >= MAX_NAMES) {
        throw new Incomplete(
            names, "The listing goes on past %s pages or %s names".formatted(MAX_PAGES, MAX_NAMES));
      }
      try {
        page = request.apply(token);
      } catch (RuntimeException e) {
        throw new Incomplete(names, "Page " + (pages + 1) + " failed: " + Failures.describe(e));
      }
    }
  }

  /** A listing that gave these names, and may have had more. */
  static final class Incomplete extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final transient List<?> names;

    Incomplete(Collection<?> names, String cause) {
      super(cause);
      this.names = List.copyOf(names);
    }

    List<?> names() {
      return names;
    }
  }
}
