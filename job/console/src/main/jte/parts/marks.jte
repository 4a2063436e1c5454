@import dev.bergwatch.console.query.TableItem
@import dev.bergwatch.console.store.TableLife
@param TableItem table
@if(table.view())<span class="badge schema">view</span>@endif
@if(table.state() != TableLife.LIVE)
  <span class="badge plain">${table.state() == TableLife.DROPPED ? "dropped" : "no longer watched"}</span>
@elseif(table.failure() != null)
  <span class="badge breaking">failing</span>
@elseif(!table.confirmed())
  <span class="badge plain">unconfirmed</span>
@endif
