@import dev.bergwatch.analysis.text.Text
@import dev.bergwatch.console.web.Frame
@import dev.bergwatch.console.web.Params
@import dev.bergwatch.console.web.Views
@import java.util.List
@param Frame frame
@param Views.RequestList view
!{Params params = frame.params();}
@template.layout(frame = frame, title = "Maintenance", section = "/maintenance", content = @`
  <header>
    <h1>Maintenance</h1>
    <p class="subtitle">The most gain for the cost comes first. bergwatch runs none of it: copy a statement into its engine.</p>
  </header>
  @template.parts.gains(sums = view.gains())
  <section>
    <p class="tabs">
      <a href="${params.with("state", null)}" aria-current="${view.open() ? "true" : null}">Open ${Text.number(view.count())}</a>
      <a href="${params.with("state", "closed")}" aria-current="${view.open() ? null : "true"}">Closed</a>
    </p>
    <form action="/maintenance" role="search">
      @template.parts.field(frame = frame, name = "table", label = "Table", example = "lake.sales.orders")
      @template.parts.kept(frame = frame, names = List.of("state", "id"))
      <button>Search</button>
    </form>
    @if(view.page().items().isEmpty())
      <p class="empty">${view.open() ? "Nothing to run." : "No request has been closed."} <code>bergwatch health TABLE</code> examines a table at once.</p>
    @else
      @template.parts.requests(frame = frame, requests = view.page().items())
    @endif
    @template.parts.pager(frame = frame, page = view.page())
  </section>
`)
