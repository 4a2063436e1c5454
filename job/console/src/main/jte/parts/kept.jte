@import dev.bergwatch.console.web.Frame
@import java.util.List
@param Frame frame
@param List<String> names
@for(String name : names)
  @if(frame.params().has(name))<input type="hidden" name="${name}" value="${frame.params().typed(name)}">@endif
@endfor
