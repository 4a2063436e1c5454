@import static dev.bergwatch.console.web.Templates.html
@import dev.bergwatch.analysis.html.Widgets
@import dev.bergwatch.analysis.settings.Values
@import dev.bergwatch.analysis.text.Text
@import dev.bergwatch.console.query.TableItem
@import dev.bergwatch.console.query.TableQuery
@import dev.bergwatch.console.web.Frame
@import dev.bergwatch.console.web.Links
@import dev.bergwatch.console.web.Shown
@import dev.bergwatch.console.web.Views
@import java.util.List
@param Frame frame
@param Views.TableList view
@template.layout(frame = frame, title = "Tables", section = "/tables", content = @`
  <header><h1>Tables</h1><p class="subtitle">${Text.count(view.count(), view.query().show() == TableQuery.Show.VIEWS ? "view" : "table")}</p></header>
  <section>
    <form action="/tables" role="search">
      @template.parts.field(frame = frame, name = "q", label = "Name", example = "orders, or lake.sales.*")
      @template.parts.field(frame = frame, name = "property", label = "Property", example = "owner")
      @template.parts.field(frame = frame, name = "value", label = "Its value", example = "* is any, - is none")
      @template.parts.field(frame = frame, name = "min-size", label = "At least", example = "10GB")
      @template.parts.field(frame = frame, name = "quiet-since", label = "No commit since", example = "7d, or 2026-01-31")
      @template.parts.choice(name = "show", label = "Show", none = "live", options = List.of("views", "alerting", "failing", "gone", "all"), chosen = Values.name(view.query().show()))
      @template.parts.kept(frame = frame, names = List.of("sort", "order"))
      <button>Search</button>
    </form>
    @if(view.page().items().isEmpty())
      <p class="empty">
        @if(frame.params().has("q", "property", "value", "min-size", "quiet-since", "show"))
          No table matches. <a href="${frame.params().with("show", "all")}">Include views and dropped tables</a>, or <a href="/tables">clear the search</a>.
        @else
          No table yet. They appear as the job finds them; <code>bergwatch check</code> says which it watches.
        @endif
      </p>
    @else
      <div class="list">
        <table>
          <thead>
          <tr>
            @template.parts.sort(frame = frame, view = view, sort = TableQuery.Sort.NAME, heading = "Table")
            @template.parts.sort(frame = frame, view = view, sort = TableQuery.Sort.PROPERTY, heading = view.query().property())
            @template.parts.sort(frame = frame, view = view, sort = TableQuery.Sort.SIZE, heading = "Size", number = true)
            @template.parts.sort(frame = frame, view = view, sort = TableQuery.Sort.FILES, heading = "Files", number = true)
            @template.parts.sort(frame = frame, view = view, sort = TableQuery.Sort.LAST_COMMIT, heading = "Last commit")
            @template.parts.sort(frame = frame, view = view, sort = TableQuery.Sort.ALERTS, heading = "Open alerts")
          </tr>
          </thead>
          <tbody>
          @for(TableItem table : view.page().items())
            <tr>
              <td class="first"><a class="name" href="${Links.table(table)}">${table.table()}</a> @template.parts.marks(table = table)</td>
              <td data-label="${view.query().property()}">${html(Widgets.code(table.propertyValue()))}</td>
              <td class="number" data-label="Size">${Shown.size(table.size().bytes())}</td>
              <td class="number" data-label="Files">${Shown.number(table.size().dataFiles())}</td>
              <td data-label="Last commit">${frame.ago(table.lastCommitAt())}</td>
              <td class="fixed" data-label="Open alerts">@if(table.severity() == null)${html(null)}@else${table.openAlerts()} @template.parts.severity(severity = table.severity())@endif</td>
            </tr>
          @endfor
          </tbody>
        </table>
      </div>
    @endif
    @template.parts.pager(frame = frame, page = view.page())
  </section>
`)
