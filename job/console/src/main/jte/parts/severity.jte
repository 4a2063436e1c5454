@import dev.bergwatch.analysis.alerts.Severity
@param Severity severity
<span class="badge is-${severity.label()}">${severity.label()}</span>
