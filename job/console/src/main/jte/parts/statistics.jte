@import static dev.bergwatch.console.web.Templates.html
@import dev.bergwatch.analysis.html.Widgets
@import dev.bergwatch.analysis.text.Text
@import dev.bergwatch.console.query.Change
@import dev.bergwatch.console.web.Frame
@import dev.bergwatch.console.web.Links
@import dev.bergwatch.console.web.Shown
@import dev.bergwatch.console.web.TableView
@import dev.bergwatch.model.event.ColumnTotal
@param Frame frame
@param TableView view
!{Change commit = view.detail().columnTotals();}
<section id="totals">
  <h2>Column totals</h2>
  @if(commit == null)
    <p class="empty">No recent commit added files with statistics. Totals also need <code>watch.files</code> to be events or totals.</p>
  @else
    <div class="pane" tabindex="0" role="group" aria-label="Column totals">
      <table>
        <thead><tr><th>Column</th><th class="number">Values</th><th class="number">Null</th><th>Least</th><th>Greatest</th></tr></thead>
        <tbody>
        @for(ColumnTotal column : view.totals())
          <tr>
            <td class="first">${html(Widgets.code(column.name() == null ? "#" + column.id() : column.name()))}</td>
            <td class="number" data-label="Values">${Shown.number(column.values())}</td>
            <td class="number" data-label="Null">${Shown.percent(column.nullRatio())}</td>
            <td data-label="Least">${html(Widgets.code(column.lower()))}</td>
            <td data-label="Greatest">${html(Widgets.code(column.upper()))}</td>
          </tr>
        @endfor
        </tbody>
      </table>
    </div>
    <p class="note">Of the ${Text.count(commit.data().path("rows_added").asLong(), "row")} that <a href="${Links.change(commit)}">the commit of ${Text.time(commit.timeMs())}</a> added, and not of the whole table.</p>
  @endif
</section>
<section id="partitions">
  <h2>Ready partitions</h2>
  @if(view.detail().partitions().isEmpty())
    <p class="empty">None was reported. A <code>readiness</code> section says when a period of this table is complete.</p>
  @else
    @template.parts.changes(changes = view.detail().partitions(), named = false)
  @endif
</section>
