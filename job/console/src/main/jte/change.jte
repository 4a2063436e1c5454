@import static dev.bergwatch.console.web.Templates.html
@import dev.bergwatch.analysis.html.Widgets
@import dev.bergwatch.console.query.Change
@import dev.bergwatch.console.web.Frame
@import java.util.List
@param Frame frame
@param Change view
@template.layout(frame = frame, title = view.type(), section = "/changes", content = @`
  <header><h1>${view.type()}</h1></header>
  <section>
    @template.parts.changes(changes = List.of(view))
    @if(view.type().equals("property.changed"))
      !{String before = view.data().path("old").textValue();}
      !{String after = view.data().path("new").textValue();}
      <dl class="facts">
        <dt>Before</dt><dd>${html(Widgets.changed(before, after))}</dd>
        <dt>After</dt><dd>${html(Widgets.changed(after, before))}</dd>
      </dl>
    @endif
  </section>
  <section>
    <h2>The event</h2>
    <pre>@for(String line : view.event().toPrettyString().lines().toList())<span>${line}</span><br>@endfor</pre>
  </section>
`)
