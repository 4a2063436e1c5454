@import static dev.bergwatch.console.web.Templates.html
@import dev.bergwatch.analysis.alerts.JobStatus
@import dev.bergwatch.analysis.html.Widgets
@import dev.bergwatch.analysis.text.Text
@import dev.bergwatch.console.query.LakeSummary
@import dev.bergwatch.console.query.TableItem
@import dev.bergwatch.console.web.Frame
@import dev.bergwatch.console.web.LakeView
@import dev.bergwatch.model.event.Heartbeat
@param Frame frame
@param LakeView view
!{JobStatus job = view.job();}
!{LakeSummary lake = view.summary();}
@template.layout(frame = frame, title = "The lake", section = "/", content = @`
  <header data-refresh>
    <h1>The lake</h1>
    <p class="subtitle job is-${Text.words(job.state())}">
      @if(job.lastHeartbeat().isEmpty())
        <b>No heartbeat from the job yet.</b> Start it with <code>bergwatch run</code>, and check that watch.heartbeat-interval is not 0.
      @elseif(job.state() == JobStatus.State.SILENT)
        <b>The job is silent:</b> ${job.readersAlive()} of ${Text.count(job.readers(), "reader")} alive, and the last heartbeat stored is from ${frame.ago(job.lastHeartbeat().get())}. Changes since then are missing here. Try <code>bergwatch status</code>, and read the job's log.
      @else
        <b>The job is ${job.state() == JobStatus.State.RUNNING ? "running." : "running, but cannot read everything."}</b> This page has all that it had sent by its last heartbeat, ${frame.ago(job.lastHeartbeat().get())}.
        @if(job.sum(Heartbeat::tablesBehind) > 0) It is still reading ${Text.count(job.sum(Heartbeat::tablesBehind), "table")}.@endif
      @endif
    </p>
  </header>
  <dl class="figures">
    ${html(Widgets.figure("Tables", Text.number(lake.tables()), Text.size(lake.bytes()) + (lake.unconfirmed() == 0 ? "" : ", " + Text.number(lake.unconfirmed()) + " unconfirmed")))}
    ${html(Widgets.figure("Open alerts", Text.number(lake.openAlerts()), Text.number(lake.silencedAlerts()) + " more silenced"))}
    ${html(Widgets.figure("Failing", Text.number(lake.failing()), "cannot be read"))}
    ${html(Widgets.figure("Stale", view.stale() == null ? "–" : Text.number(view.stale().count()), view.stale() == null ? "no freshness rule" : "past a freshness limit"))}
    ${html(Widgets.figure("Maintenance", Text.number(lake.openRequests()), "requests open"))}
  </dl>
  @if(view.lastLoss() != null)
    <p class="warning" role="note">${view.lastLoss().words().description()} <code>bergwatch history</code> shows what a table itself still retains.</p>
  @endif
  @if(lake.skippedRecords() > 0)
    <p class="warning" role="note">${Text.count(lake.skippedRecords(), "record")} in the topics could not be read as events. Check that only the job writes to them.</p>
  @endif
  @if(!view.failing().isEmpty() || !job.all(Heartbeat::failingCatalogs).isEmpty())
    <section id="failing">
      <h2>Failing <a href="/tables?show=failing">All ${Text.number(lake.failing())}</a></h2>
      <div class="list">
        <table>
          <thead><tr><th>Table</th><th class="wide">Cause</th></tr></thead>
          <tbody>
          @for(Heartbeat.Trouble catalog : job.all(Heartbeat::failingCatalogs))
            <tr><td><span class="badge breaking">catalog</span> ${catalog.name()}</td><td class="wide wraps">${catalog.cause()}</td></tr>
          @endfor
          @for(TableItem table : view.failing())
            <tr><td>@template.parts.table(name = table.table(), id = table.id())</td><td class="wide wraps">${table.failure()}</td></tr>
          @endfor
          </tbody>
        </table>
      </div>
    </section>
  @endif
  <section id="alerting">
    <h2>Alerting <a href="/alerts">All ${Text.number(lake.openAlerts())}</a></h2>
    @if(view.alerts().isEmpty())
      <p class="empty">No alert is open.</p>
    @else
      @template.parts.alerts(frame = frame, alerts = view.alerts())
    @endif
  </section>
  <section id="stale">
    <h2>Stale @if(view.stale() != null)<a href="${view.stale().link()}">All ${Text.number(view.stale().count())}</a>@endif</h2>
    @if(view.stale() == null)
      <p class="empty">No rule says how fresh a table must be. Add one under <code>alerts.freshness</code>, or see <a href="/tables?sort=last-commit&amp;order=asc">the tables that have been quiet longest</a>.</p>
    @elseif(view.stale().alerts().isEmpty())
      <p class="empty">No table is past its freshness limit.</p>
    @else
      @template.parts.alerts(frame = frame, alerts = view.stale().alerts())
    @endif
  </section>
  <section id="maintenance">
    <h2>In need of maintenance <a href="/maintenance">All ${Text.number(lake.openRequests())}</a></h2>
    @if(view.requests().isEmpty())
      <p class="empty">Nothing to run.</p>
    @else
      @template.parts.requests(frame = frame, requests = view.requests(), statements = false)
    @endif
  </section>
  <section id="changes">
    <h2>Just changed <a href="/changes">All changes</a></h2>
    @if(view.changes().isEmpty())
      <p class="empty">No change yet. Tables appear here as the job finds them; <code>bergwatch check</code> says which it watches.</p>
    @else
      @template.parts.changes(changes = view.changes())
    @endif
  </section>
`)
