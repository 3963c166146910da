@import dev.cordon.KindStatus
@import dev.cordon.TaskStatus
@import dev.cordon.WorkerStatus
@import dev.cordon.console.operations.query.PayloadPreviews
@import dev.cordon.console.text.Formats
@import java.util.List
@import java.util.Map
@param PageContext page
@param List<WorkerStatus> workers
@param List<TaskStatus> running
@param PayloadPreviews previews
@param List<KindStatus> kinds
@param List<String> queues
@param List<String> pausedQueues
@param List<String> pausedKinds
@template.layout(page = page, title = "Workers", section = "/workers", live = true, content = @`
  <section class="card">
    @if(workers.isEmpty())
      @template.emptyState(title = "No worker is running", text = "Tasks wait until one starts.")
    @else
      <table class="rows">
        <thead><tr><th>Worker</th><th>Handles</th><th>Heap</th><th class="numeric">Started</th><th class="numeric">Heartbeat</th></tr></thead>
        <tbody>
          @for(WorkerStatus worker : workers)
            <tr>
              <td class="main-cell full-row">
                ${Formats.oneLine(worker.name())}
                @if(worker.isolating())<span class="badge warning">isolating</span>@endif
                @if(worker.withheldSlots() > 0)<span class="badge warning" title="Workers have died of running too much at once">${Formats.count(worker.withheldSlots(), "slot")} withheld</span>@endif
                @if(worker.stuckRuns() > 0)<span class="badge bad">${Formats.count(worker.stuckRuns(), "stuck run")}</span>@endif
                <small>${Formats.oneLine(worker.host())}, pid ${worker.pid()}</small>
              </td>
              <td class="full-row">${String.join(", ", worker.kinds())}<small>in ${String.join(", ", worker.queues())}</small></td>
              <td class="full-row">@template.heap(used = worker.heapUsed(), max = worker.heapMax())</td>
              <td class="numeric muted" data-label="Started">@template.time(page = page, at = worker.startedAt())</td>
              <td class="numeric muted" data-label="Heartbeat">@template.time(page = page, at = worker.lastHeartbeat())</td>
            </tr>
          @endfor
        </tbody>
      </table>
    @endif
  </section>
  <div class="two-columns">
    <section class="card" hidden="${kinds.isEmpty()}">
      <header><h2>Kinds</h2></header>
      <table class="rows">
        <tbody>
          @for(KindStatus kind : kinds)
            !{boolean paused = pausedKinds.contains(kind.name());}
            <tr>
              <td class="main-cell">
                <a href="${page.link("/tasks", Map.of("kind", kind.name()))}">${kind.name()}</a>
                @if(kind.state() != KindStatus.State.OPEN)@template.badge(word = Formats.label(kind.state()))@endif
                @if(paused)@template.badge(word = "paused")@endif
                <small>Up to ${Formats.size(kind.maxPayloadBytes())}. Quarantine after ${Formats.count(kind.poison().quarantineAfterFailures(), "failure")} or ${Formats.count(kind.poison().quarantineAfterInterruptions(), "interruption")}.</small>
              </td>
              <td><div class="row end">@template.pauseButton(page = page, what = "kind", name = kind.name(), paused = paused)</div></td>
            </tr>
          @endfor
        </tbody>
      </table>
    </section>
    <section class="card" hidden="${queues.isEmpty()}">
      <header><h2>Queues</h2></header>
      <table class="rows">
        <tbody>
          @for(String name : queues)
            !{boolean paused = pausedQueues.contains(name);}
            <tr>
              <td class="main-cell">
                <a href="${page.link("/tasks", Map.of("queue", name))}">${name}</a>
                @if(paused)@template.badge(word = "paused")@endif
                <small>${Formats.count(workers.stream().filter(worker -> worker.queues().contains(name)).count(), "worker")}</small>
              </td>
              <td><div class="row end">@template.pauseButton(page = page, what = "queue", name = name, paused = paused)</div></td>
            </tr>
          @endfor
        </tbody>
      </table>
    </section>
  </div>
  @if(!running.isEmpty())
    <section class="card">
      <header><h2>Running longest</h2></header>
      @template.taskTable(page = page, tasks = running, previews = previews)
    </section>
  @endif
`)
