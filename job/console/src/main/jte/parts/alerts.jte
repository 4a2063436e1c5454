@import dev.bergwatch.analysis.alerts.Rule
@import dev.bergwatch.analysis.text.Text
@import dev.bergwatch.console.query.AlertItem
@import dev.bergwatch.console.store.AlertState
@import dev.bergwatch.console.web.Frame
@import dev.bergwatch.console.web.Links
@import java.util.List
@param Frame frame
@param List<AlertItem> alerts
@param boolean named = true
<div class="list">
  <table>
    <thead><tr><th>Severity</th>@if(named)<th>Table</th>@endif<th>Rule</th><th class="wide">Message</th><th>Raised</th></tr></thead>
    <tbody>
    @for(AlertItem alert : alerts)
      <tr>
        <td class="fixed">
          @template.parts.severity(severity = alert.severity())
          @if(alert.state() != AlertState.OPEN)<span class="badge plain">${Text.words(alert.state())}</span>@endif
        </td>
        @if(named)<td>@template.parts.table(name = alert.table(), id = alert.tableId())</td>@endif
        <td class="fixed"><a href="${Links.alert(alert.alertId())}">${alert.rule()}</a></td>
        <td class="wide wraps">
          ${alert.field("message")}
          @if(alert.field("actor") != null)<span class="quiet">by ${alert.field("actor")}</span>@endif
          @if(alert.resolution() != null)<div class="detail">Ended ${frame.ago(alert.resolvedAt())}: ${alert.resolution()}</div>@endif
        </td>
        <td>${frame.ago(alert.raisedAt())}</td>
      </tr>
    @endfor
    </tbody>
  </table>
</div>
