package dev.bergwatch.console.web;

import static java.util.Objects.requireNonNullElse;

import dev.bergwatch.analysis.html.Html;
import dev.bergwatch.analysis.html.Widgets;
import dev.bergwatch.analysis.text.Text;
import gg.jte.Content;
import gg.jte.TemplateEngine;
import gg.jte.TemplateOutput;
import gg.jte.html.OwaspHtmlTemplateOutput;
import gg.jte.output.StringOutput;
import io.javalin.http.Context;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Renders the templates of {@code src/main/jte}, which escape whatever they are given. */
public final class Templates {
  private static final TemplateEngine ENGINE =
      TemplateEngine.createPrecompiled(gg.jte.ContentType.Html);

  private Templates() {}

  /** A piece that the report has too, and that has escaped its own text. */
  public static Content html(@Nullable Html piece) {
    return output -> output.writeContent(requireNonNullElse(piece, Widgets.NO_VALUE).toString());
  }

  static void send(Context request, String template, Frame frame, Object view) {
    StringOutput page = new StringOutput();
    ENGINE.render(template + ".jte", Map.of("frame", frame, "view", view), new SafeOutput(page));
    request.contentType("text/html; charset=utf-8").result(page.toString());
  }

  /** Escaping leaves the marks that turn the writing direction, which would disguise a name. */
  private static final class SafeOutput extends OwaspHtmlTemplateOutput {
    SafeOutput(TemplateOutput page) {
      super(page);
    }

    @Override
    public void writeUserContent(@Nullable String text) {
      super.writeUserContent(text == null ? null : Text.safe(text));
    }
  }
}
