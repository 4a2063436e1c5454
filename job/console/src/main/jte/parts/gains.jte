@import static dev.bergwatch.console.web.Templates.html
@import dev.bergwatch.analysis.html.Widgets
@import dev.bergwatch.analysis.text.Text
@import dev.bergwatch.console.query.GainSums
@import dev.bergwatch.model.event.MaintenanceGain
@param GainSums sums
!{MaintenanceGain files = sums.files().gain();}
!{MaintenanceGain manifests = sums.manifests().gain();}
@if(sums.requests() > 0)
  <dl class="figures" id="gains">
    ${html(Widgets.figure("Rewrites", Text.number(sums.requests()), "closed requests with figures"))}
    ${html(Widgets.saving("Data files", files.filesBefore(), files.filesAfter(), Text::number))}
    ${html(Widgets.saving("Delete files", files.deleteFilesBefore(), files.deleteFilesAfter(), Text::number))}
    ${html(Widgets.saving("Size", files.bytesBefore(), files.bytesAfter(), Text::size))}
    ${html(Widgets.saving("Manifests", manifests.filesBefore(), manifests.filesAfter(), Text::number))}
  </dl>
@endif
