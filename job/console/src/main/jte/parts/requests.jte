@import static dev.bergwatch.console.web.Templates.html
@import dev.bergwatch.analysis.html.Widgets
@import dev.bergwatch.analysis.text.ChangeWords
@import dev.bergwatch.analysis.text.MaintenanceWords
@import dev.bergwatch.analysis.text.Text
@import dev.bergwatch.console.query.RequestItem
@import dev.bergwatch.console.web.Frame
@import dev.bergwatch.model.event.MaintenanceRequest
@import java.util.List
@param Frame frame
@param List<RequestItem> requests
@param boolean named = true
@param boolean statements = true
<div class="list">
  <table>
    <thead><tr><th class="number">Priority</th>@if(named)<th>Table</th>@endif<th class="wide">Work</th><th>Asked</th></tr></thead>
    <tbody>
    @for(RequestItem item : requests)
      !{MaintenanceRequest request = item.request().orElse(null);}
      <tr>
        <td class="number" data-label="Priority">${Text.ratio(item.priority())}</td>
        @if(named)<td>@template.parts.table(name = item.table(), id = item.tableId())</td>@endif
        <td class="wide wraps">
          @if(request != null)
            ${html(Widgets.reasons(request))} ${ChangeWords.effect(request, " → ")}
            @if(request.partition() != null)<span class="quiet">${Text.pairs(request.partition(), "/")}</span>@endif
          @else
            ${item.event().at("/data/action").asText()}
          @endif
          @if(!item.open())
            <div class="detail">Closed ${frame.ago(item.resolvedAt())}: ${item.resolution()}@if(item.gain() != null), ${MaintenanceWords.gain(item.event().at("/data/action").asText(), item.gain())}@endif</div>
          @elseif(statements)
            !{String sql = item.event().at("/data/sql").asText();}
            @if(sql.isEmpty())<div class="detail">bergwatch health gives the statement.</div>@else${html(request == null ? Widgets.statement(sql) : Widgets.statements(request))}@endif
          @endif
        </td>
        <td>${frame.ago(item.requestedAt())}</td>
      </tr>
    @endfor
    </tbody>
  </table>
</div>
