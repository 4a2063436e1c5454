@import dev.bergwatch.console.query.Lineage
@import dev.bergwatch.console.web.Shown
@import java.util.List
@param String heading
@param List<Lineage.Node> nodes
@param String none
<div>
  <h3>${heading}</h3>
  @for(Lineage.Node node : nodes)
    <p class="node">@template.parts.table(name = node.name(), id = node.tableId()) <small>seen ${Shown.day(node.lastSeenAt())}</small></p>
  @else
    <p class="empty">${none}</p>
  @endfor
</div>
