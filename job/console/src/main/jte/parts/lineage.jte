@import static dev.bergwatch.console.web.Templates.html
@import dev.bergwatch.analysis.html.Html
@import dev.bergwatch.console.query.Lineage
@import dev.bergwatch.console.web.TableView
@param TableView view
!{Lineage lineage = view.detail().lineage();}
!{Html drawing = view.drawing();}
<section id="lineage">
  <h2>Lineage</h2>
  @if(drawing != null)
    <div class="drawing" tabindex="0" role="group" aria-label="What it reads, and what reads it">${html(drawing)}</div>
    @if(view.lineage().cut())<p class="note">There is more than is drawn. <code>bergwatch lineage</code> prints all of it.</p>@endif
  @endif
  <div class="flow">
    @if(view.table().view())
      @template.parts.nodes(heading = "Reads", nodes = lineage.upstream(), none = "Its SQL names no table.")
    @else
      @template.parts.nodes(heading = "Made from", nodes = lineage.upstream(), none = "No commit has named its inputs.")
      @template.parts.nodes(heading = "Written by", nodes = lineage.jobs(), none = "The lineage feed has no commit to this table.")
    @endif
    @template.parts.nodes(heading = "Feeds", nodes = lineage.downstream(), none = "No watched view reads it, and no commit has named it as an input.")
  </div>
</section>
