@import dev.bergwatch.analysis.text.Text
@import dev.bergwatch.console.store.AlertState
@import dev.bergwatch.console.web.Frame
@import dev.bergwatch.console.web.Params
@import dev.bergwatch.console.web.Views
@import dev.bergwatch.model.event.Silence
@import java.time.Instant
@import java.util.List
@param Frame frame
@param Views.AlertList view
!{Params params = frame.params();}
@template.layout(frame = frame, title = "Alerts", section = "/alerts", content = @`
  <header>
    <h1>Alerts</h1>
    <p class="subtitle">A policy's or a freshness alert is open until it is resolved. One about a change is open for a day.</p>
  </header>
  <section>
    <p class="tabs">
      <a href="${params.with("state", null)}" aria-current="${view.state() == AlertState.OPEN ? "true" : null}">Open ${Text.number(view.open())}</a>
      <a href="${params.with("state", "silenced")}" aria-current="${view.state() == AlertState.SILENCED ? "true" : null}">Silenced ${Text.number(view.silenced())}</a>
      <a href="${params.with("state", "past")}" aria-current="${view.state() == AlertState.PAST ? "true" : null}">Past</a>
    </p>
    <form action="/alerts" role="search">
      @template.parts.field(frame = frame, name = "table", label = "Table", example = "lake.sales.orders")
      @template.parts.field(frame = frame, name = "rule", label = "Rule", example = "breaking-schema")
      @template.parts.choice(name = "severity", label = "Severity", none = "any", options = List.of("critical", "warning", "info"), chosen = params.typed("severity"))
      @template.parts.kept(frame = frame, names = List.of("state", "id"))
      <button>Search</button>
    </form>
    @if(view.page().items().isEmpty())
      <p class="empty">
        No ${Text.words(view.state())} alert@if(params.has("table", "rule", "severity")) matches. <a href="/alerts">Clear the search</a>@endif.
      </p>
    @else
      @template.parts.alerts(frame = frame, alerts = view.page().items())
    @endif
    @template.parts.pager(frame = frame, page = view.page())
  </section>
  <section id="silences">
    <h2>Silences</h2>
    @if(view.silences().isEmpty())
      <p class="empty">None is in force. Start one with <code>bergwatch silence GLOB --for 1h --reason TEXT</code>.</p>
    @else
      <div class="list">
        <table>
          <thead><tr><th>Tables</th><th>Rule</th><th class="wide">Reason</th><th>By</th><th>Ends</th><th>Id</th></tr></thead>
          <tbody>
          @for(Silence silence : view.silences())
            <tr>
              <td class="first"><span class="name">${silence.tables()}</span></td>
              <td class="fixed" data-label="Rule">${silence.rule() == null ? "all" : silence.rule()}</td>
              <td class="wide wraps">${silence.reason()}</td>
              <td class="by" data-label="By">${silence.createdBy()}</td>
              <td data-label="Ends">${frame.ago(Instant.parse(silence.endsAt()))}</td>
              <td data-label="Id"><code class="fixed">${silence.id()}</code></td>
            </tr>
          @endfor
          </tbody>
        </table>
      </div>
    @endif
  </section>
`)
