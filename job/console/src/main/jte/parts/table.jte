@import dev.bergwatch.console.web.Links
@param String name
@param long id
@if(id == 0)<span class="name">${name}</span>@else<a class="name" href="${Links.table(name, id)}">${name}</a>@endif
