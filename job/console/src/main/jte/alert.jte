@import static dev.bergwatch.console.web.Templates.html
@import dev.bergwatch.analysis.html.Widgets
@import dev.bergwatch.analysis.text.Text
@import dev.bergwatch.console.query.AlertItem
@import dev.bergwatch.console.query.Page
@import dev.bergwatch.console.web.Frame
@import dev.bergwatch.console.web.Links
@param Frame frame
@param Page<AlertItem> view
!{AlertItem alert = view.items().get(0);}
@template.layout(frame = frame, title = alert.rule() + " on " + alert.table(), section = "/alerts", content = @`
  <header>
    <h1>${alert.rule()} @template.parts.severity(severity = alert.severity()) <span class="badge plain">${Text.words(alert.state())}</span></h1>
    <p class="subtitle">${alert.field("message")}</p>
  </header>
  <section>
    <dl class="facts">
      <dt>Table</dt><dd>@template.parts.table(name = alert.table(), id = alert.tableId())</dd>
      <dt>Raised</dt><dd>${html(Widgets.time(alert.raisedAt().toEpochMilli()))}</dd>
      @if(alert.field("actor") != null)<dt>By</dt><dd>${alert.field("actor")}</dd>@endif
      @if(alert.field("item") != null)<dt>About</dt><dd>${html(Widgets.code(alert.field("item")))}</dd>@endif
      @if(alert.field("old") != null || alert.field("new") != null)
        <dt>Old</dt><dd>${html(Widgets.changed(alert.field("old"), alert.field("new")))}</dd>
        <dt>New</dt><dd>${html(Widgets.changed(alert.field("new"), alert.field("old")))}</dd>
      @endif
      @if(!alert.downstream().isEmpty())
        <dt>Downstream</dt><dd>@for(String name : alert.downstream())<a class="name" href="${Links.table(name)}">${name}</a><br>@endfor</dd>
      @endif
      @for(var label : alert.event().at("/data/labels").properties())
        <dt>${label.getKey()}</dt><dd>${label.getValue().asText()}</dd>
      @endfor
      @if(alert.runbook() != null)<dt>Runbook</dt><dd><a href="${alert.runbook()}">${alert.runbook()}</a></dd>@endif
      <dt>Events</dt>
      <dd>
        <a href="${Links.change(alert)}">The alert</a>@if(alert.field("cause_id") != null), and <a href="${Links.cause(alert)}">its cause</a>@endif
      </dd>
    </dl>
  </section>
  <section>
    <h2>Each time it was raised</h2>
    @template.parts.alerts(frame = frame, alerts = view.items(), named = false)
    @template.parts.pager(frame = frame, page = view)
  </section>
`)
