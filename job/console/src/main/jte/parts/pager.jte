@import dev.bergwatch.console.query.Page
@import dev.bergwatch.console.web.Frame
@param Frame frame
@param Page<?> page
@if(page.nextCursor() != null || frame.params().has("cursor"))
  <p class="pager">
    @if(frame.params().has("cursor"))<a href="${frame.params().with()}">First page</a>@endif
    @if(page.nextCursor() != null)<a rel="next" href="${frame.params().with("cursor", page.nextCursor())}">Next page</a>@endif
  </p>
@endif
