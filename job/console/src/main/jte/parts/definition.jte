@import static dev.bergwatch.console.web.Templates.html
@import dev.bergwatch.analysis.html.Widgets
@import dev.bergwatch.analysis.text.ColumnWords
@import dev.bergwatch.console.web.Links
@import dev.bergwatch.console.web.TableView
@import java.util.List
@param TableView view
!{List<ColumnWords> columns = view.columns();}
<section id="schema">
  <h2>Schema</h2>
  @if(columns.isEmpty())
    <p class="empty">The console has no schema of this table. <code>bergwatch report</code> reads it from the table itself.</p>
  @else
    <div class="pane" tabindex="0" role="group" aria-label="Columns">
      <table>
        <thead><tr><th class="number">Id</th><th>Column</th><th>Type</th><th>Rules</th><th>Comment</th></tr></thead>
        <tbody>
        @for(ColumnWords column : columns.subList(0, Math.min(columns.size(), TableView.MAX_ROWS)))
          <tr>
            <td class="number">${column.id()}</td>
            <td>${html(Widgets.code(column.path()))}</td>
            <td>${html(Widgets.code(column.type()))}</td>
            <td>${html(Widgets.rules(column))}</td>
            <td class="wraps">${column.comment()}</td>
          </tr>
        @endfor
        </tbody>
      </table>
    </div>
    ${html(Widgets.cut(TableView.MAX_ROWS, columns.size(), "first", "replay"))}
    @if(!view.table().view())<p class="note">${view.layout()}</p>@endif
  @endif
</section>
!{var properties = List.copyOf(view.properties().entrySet());}
<section id="properties">
  <h2>Properties <a href="${Links.listOf("/changes", view.table()) + (view.table().view() ? "&type=view.changed" : "&type=property.changed")}">Their history</a></h2>
  @if(properties.isEmpty())
    <p class="empty">The console knows of none.</p>
  @else
    <div class="pane" tabindex="0" role="group" aria-label="Properties">
      <table>
        <thead><tr><th>Key</th><th class="wide">Value</th></tr></thead>
        <tbody>
        @for(var property : properties.subList(0, Math.min(properties.size(), TableView.MAX_ROWS)))
          <tr><td class="first">${html(Widgets.code(property.getKey()))}</td><td class="wide">${html(Widgets.code(property.getValue()))}</td></tr>
        @endfor
        </tbody>
      </table>
    </div>
    ${html(Widgets.cut(TableView.MAX_ROWS, properties.size(), "first", "history --at TIME"))}
  @endif
</section>
