@import dev.bergwatch.console.query.TableQuery
@import dev.bergwatch.console.web.Frame
@import dev.bergwatch.console.web.Views
@param Frame frame
@param Views.TableList view
@param TableQuery.Sort sort
@param String heading
@param boolean number = false
<th class="${number ? "number" : null}" aria-sort="${view.query().sort() != sort ? null : view.query().descending() ? "descending" : "ascending"}"><a href="${view.sortLink(frame.params(), sort)}">${heading}</a></th>
