@import static dev.bergwatch.console.web.Templates.html
@import dev.bergwatch.analysis.html.Widgets
@import dev.bergwatch.analysis.text.Text
@import dev.bergwatch.console.query.TableDetail
@import dev.bergwatch.console.query.TableItem
@import dev.bergwatch.console.store.TableLife
@import dev.bergwatch.console.web.Frame
@import dev.bergwatch.console.web.Links
@import dev.bergwatch.console.web.Shown
@import dev.bergwatch.console.web.TableView
@param Frame frame
@param TableView view
!{TableItem table = view.table();}
!{TableDetail detail = view.detail();}
@template.layout(frame = frame, title = table.table(), section = "/tables", content = @`
  <header>
    <h1>${table.table()} @template.parts.marks(table = table)</h1>
    <p class="subtitle">
      @if(detail.definition().has("location"))${detail.definition().path("location").asText()}@endif@if(detail.definition().has("format_version")), format ${detail.definition().path("format_version").asText()}@endif
      @if(!detail.formerNames().isEmpty())<br>Formerly ${String.join(", ", detail.formerNames())}@endif
    </p>
  </header>
  @if(!table.view())
    <dl class="figures">
      ${html(Widgets.figure("Rows", Shown.number(table.size().records()), "before delete files apply"))}
      ${html(Widgets.figure("Size", Shown.size(table.size().bytes()), "with delete files"))}
      ${html(Widgets.figure("Data files", Shown.number(table.size().dataFiles()), "and " + Shown.number(table.size().deleteFiles()) + " delete files"))}
      ${html(Widgets.figure("Last commit", frame.age(table.lastCommitAt()), table.lastCommitAt() == null ? "none on main" : Text.time(table.lastCommitAt().toEpochMilli())))}
      ${html(Widgets.figure("Open alerts", Text.number(table.openAlerts()), table.severity() == null ? "none" : "the gravest is " + table.severity().label()))}
    </dl>
  @endif
  @if(table.state() != TableLife.LIVE)
    <p class="warning" role="note">This ${view.kind()} ${table.state() == TableLife.DROPPED ? "was dropped" : "is no longer watched, or was dropped while the console missed events"}. The page shows it as it was last seen.</p>
  @elseif(table.failure() != null)
    <p class="warning" role="note">The job cannot read this table, and keeps trying: ${table.failure()}</p>
  @elseif(!table.confirmed())
    <p class="warning" role="note">The console has missed events, and the job has not described this ${view.kind()} since. What follows may be out of date.</p>
  @endif
  @if(view.brokenBy() != null)
    <p class="warning" role="note" id="broken">This view is broken by a change of <a href="${Links.alert(view.brokenBy().alertId())}">${view.brokenBy().table()}</a>. ${view.brokenBy().field("message")}</p>
  @endif
  @if(detail.definition().has("reduced"))
    <p class="warning" role="note">An event of this ${view.kind()} was too large for Kafka, so its schema or some properties may show as empty here. <code>bergwatch report</code> reads them from the table itself.</p>
  @endif
  @if(!view.namesakes().isEmpty())
    <p class="warning" role="note" id="namesakes">
      Other tables have had this name:
      @for(TableItem other : view.namesakes())
        <a href="${Links.table(other.table(), other.id())}">${other.table()}</a> @template.parts.marks(table = other)
      @endfor
      <a href="${Links.with("/changes", "table", view.askedName())}">See the changes of all</a>.
    </p>
  @endif
  @if(table.view())
    <section id="sql">
      <h2>SQL <small>${detail.definition().path("dialect").asText()}</small></h2>
      <pre>${detail.definition().path("sql").asText()}</pre>
      @if(detail.definition().path("sql_truncated").asBoolean())<p class="note">It is cut at <code>watch.max-sql-size</code>.</p>@endif
      @if(!detail.definition().path("inputs_complete").asBoolean())<p class="note">Not all of it was understood, so the view may read more than is shown.</p>@endif
    </section>
    @template.parts.lineage(view = view)
  @else
    <section id="growth">
      <h2>Growth</h2>
      @if(view.chart().html() == null)
        <p class="empty">Nothing yet. The chart begins with the table's next commit.</p>
      @else
        ${html(view.chart().html())}
        @if(view.chart().sampled())<p class="note">This history is long, so the chart and its counts have only a sample of its commits, and the newest of its other changes.</p>@endif
      @endif
    </section>
  @endif
  <section id="timeline">
    <h2>Timeline <a href="${Links.listOf("/changes", table)}">All changes</a></h2>
    @if(view.changes().items().isEmpty())
      <p class="empty">The console has no change of this ${view.kind()}. <code>bergwatch history</code> shows what the ${view.kind()} itself retains.</p>
    @else
      @template.parts.changes(changes = view.changes().items(), named = false)
    @endif
  </section>
  <section id="alerts">
    <h2>Alerts <a href="${Links.listOf("/alerts", table)}">All alerts</a></h2>
    @if(detail.alerts().isEmpty())
      <p class="empty">None was raised.</p>
    @else
      @template.parts.alerts(frame = frame, alerts = detail.alerts(), named = false)
    @endif
  </section>
  @if(!table.view())
    <section id="maintenance">
      <h2>Maintenance <a href="${Links.listOf("/maintenance", table)}">All requests</a></h2>
      @if(detail.requests().isEmpty())
        <p class="empty">Nothing to run.</p>
      @else
        @template.parts.requests(frame = frame, requests = detail.requests(), named = false)
      @endif
    </section>
  @endif
  @template.parts.definition(view = view)
  @if(!table.view())
    @template.parts.statistics(frame = frame, view = view)
    @template.parts.lineage(view = view)
  @endif
`)
