@import dev.bergwatch.console.web.Frame
@import dev.bergwatch.console.web.Links
@import dev.bergwatch.console.web.Params
@import dev.bergwatch.console.web.Views
@import java.util.List
@param Frame frame
@param Views.ChangeList view
!{Params params = frame.params();}
@template.layout(frame = frame, title = "Changes", section = "/changes", content = @`
  <header>
    <h1>Changes</h1>
    <p class="subtitle">Newest first. Export all that match as <a href="${params.at("/changes.csv")}" download>CSV</a> or <a href="${params.at("/changes.ndjson")}" download>NDJSON</a>.</p>
  </header>
  <section>
    <form action="/changes" role="search">
      @template.parts.field(frame = frame, name = "table", label = "Table", example = "lake.sales.orders")
      @template.parts.choice(name = "type", label = "Type", none = "any", options = view.types(), chosen = params.typed("type").replace("bergwatch.", ""))
      @template.parts.field(frame = frame, name = "property", label = "Property", example = "gc.enabled")
      @template.parts.field(frame = frame, name = "actor", label = "Actor", example = "orders-etl")
      @template.parts.field(frame = frame, name = "since", label = "Since", example = "30d, or 2026-01-01")
      @template.parts.field(frame = frame, name = "before", label = "Before", example = "2026-01-31 12:00")
      <label class="check"><input type="checkbox" name="routine" value="true" checked="${params.typed("routine").equals("true")}"> Routine events too</label>
      @template.parts.kept(frame = frame, names = List.of("id"))
      <button>Search</button>
    </form>
    @if(view.unknownTable())
      <p class="empty">No table has had the name ${params.typed("table")}. Give the whole name, or <a href="${Links.with("/tables", "q", params.typed("table"))}">search the tables</a>.</p>
    @elseif(!view.page().items().isEmpty())
      @template.parts.changes(changes = view.page().items())
    @elseif(params.has("table", "type", "property", "actor", "since", "before"))
      <p class="empty">
        No change matches. <a href="/changes">Clear the search</a>.
        @if(params.has("actor")) A change has an actor only where its catalog has a source of authors.@endif
      </p>
    @else
      <p class="empty">No change yet. They appear here as the job reports them.</p>
    @endif
    @template.parts.pager(frame = frame, page = view.page())
  </section>
`)
