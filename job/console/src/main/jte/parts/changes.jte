@import static dev.bergwatch.console.web.Templates.html
@import dev.bergwatch.analysis.html.Widgets
@import dev.bergwatch.console.query.Change
@import dev.bergwatch.console.web.Links
@import java.util.List
@param List<Change> changes
@param boolean named = true
<div class="list">
  <table>
    <thead><tr><th>Time</th>@if(named)<th>Table</th>@endif<th class="wide">Change</th><th>By</th></tr></thead>
    <tbody>
    @for(Change change : changes)
      !{var words = change.words();}
      <tr class="${change.isGap() ? "lost" : null}">
        <td><a href="${Links.change(change)}" title="${change.type()}">${html(Widgets.time(change.timeMs()))}</a></td>
        @if(named)
          <td>@if(change.table() != null)@template.parts.table(name = change.tableThen(), id = change.tableId())@endif</td>
        @endif
        <td class="wide">${html(Widgets.change(words.look(), words.breaks(), words.description()))}</td>
        <td class="by">@if(change.actor() != null)<a href="${Links.with("/changes", "actor", change.actor())}">${change.actor()}</a> @endif<span class="quiet">${change.writer()}</span></td>
      </tr>
    @endfor
    </tbody>
  </table>
</div>
