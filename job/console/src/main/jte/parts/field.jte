@import dev.bergwatch.console.web.Frame
@param Frame frame
@param String name
@param String label
@param String example
<label>${label} <input name="${name}" value="${frame.params().typed(name)}" placeholder="${example}" autocomplete="off" autocapitalize="off" spellcheck="false"></label>
