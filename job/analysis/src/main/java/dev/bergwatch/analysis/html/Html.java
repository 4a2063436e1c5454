package dev.bergwatch.analysis.html;

import dev.bergwatch.analysis.text.Text;
import java.util.Collection;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Markup that is safe to place in a page. Text only becomes markup by being escaped, so what a
 * table's writer chose as a name or a value stays text.
 */
public final class Html {
  public static final Html EMPTY = new Html("");

  private final String markup;

  private Html(String markup) {
    this.markup = markup;
  }

  /** For the page's own head, style sheet and script, and nothing that came from a table. */
  public static Html trusted(String markup) {
    return new Html(markup);
  }

  /** A tag and its classes, written like a CSS selector: {@code td.number}. */
  public static Element tag(String selector) {
    return new Element(selector);
  }

  public static Html tag(String selector, @Nullable Object... content) {
    return tag(selector).with(content);
  }

  /** Markup as it is, a collection or stream item by item, null as nothing, all else as text. */
  public static Html of(@Nullable Object... content) {
    StringBuilder out = new StringBuilder();
    for (Object part : content) {
      append(out, part);
    }
    return new Html(out.toString());
  }

  private static void append(StringBuilder out, @Nullable Object part) {
    if (part instanceof Html html) {
      out.append(html.markup);
    } else if (part instanceof Collection<?> parts) {
      parts.forEach(each -> append(out, each));
    } else if (part instanceof Stream<?> parts) {
      parts.forEachOrdered(each -> append(out, each));
    } else if (part != null) {
      out.append(escape(part.toString()));
    }
  }

  private static String escape(String text) {
    return Text.safe(text)
        .replace("&", "&amp;")
        .replace("<", "&lt;")
        .replace(">", "&gt;")
        .replace("\"", "&quot;");
  }

  @Override
  public String toString() {
    return markup;
  }

  /** An element whose attributes are still being added. */
  public static final class Element {

    private final String name;
    private final StringBuilder start;

    private Element(String selector) {
      int dot = selector.indexOf('.');
      this.name = dot < 0 ? selector : selector.substring(0, dot);
      this.start = new StringBuilder("<").append(name);
      attribute("class", dot < 0 ? null : selector.substring(dot + 1).replace('.', ' '));
    }

    /** A null value leaves the attribute out. */
    public Element attribute(String attribute, @Nullable Object value) {
      if (value != null) {
        start.append(" %s=\"%s\"".formatted(attribute, escape(value.toString())));
      }
      return this;
    }

    public Html with(@Nullable Object... content) {
      return new Html(start + ">" + of(content) + "</" + name + ">");
    }
  }
}
