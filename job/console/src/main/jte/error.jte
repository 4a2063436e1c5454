@import dev.bergwatch.console.web.Frame
@import dev.bergwatch.console.web.Views
@param Frame frame
@param Views.Failure view
@template.layout(frame = frame, title = view.title(), section = "", content = @`
  <header><h1>${view.title()}</h1></header>
  <section><p class="wraps" role="alert">${view.message()}</p></section>
`)
