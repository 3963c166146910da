@import dev.cordon.TaskStatus
@import dev.cordon.WorkerNotice
@import dev.cordon.WorkerStatus
@import dev.cordon.console.operations.query.PayloadPreviews
@import dev.cordon.console.text.Formats
@import java.util.List
@import java.util.Map
@param PageContext page
@param PagedList<WorkerStatus> workers
@param List<WorkerStatus> liveWorkers
@param List<TaskStatus> running
@param PayloadPreviews previews
@param PagedList<String> queues
@param List<String> pausedQueues
@template.layout(page = page, title = "Workers", section = "/workers", live = true, search = "Search workers and queues", content = @`
  <section class="card" id="list-skip">
    @if(workers.items().isEmpty())
      @template.emptyList(page = page, noun = "worker", title = "No worker is running", text = "Tasks wait until one starts.")
    @else
      <table class="rows">
        <thead><tr><th>Worker</th><th>Handles</th><th>Heap</th><th class="numeric">Started</th><th class="numeric">Heartbeat</th></tr></thead>
        <tbody>
          @for(WorkerStatus worker : workers.items())
            <tr id="${Navigation.rowId("worker", worker.name())}">
              <td class="main-cell full-row">
                ${Formats.oneLine(worker.name())}
                @if(worker.silent())<span class="badge bad">silent</span>@endif
                @if(worker.isolating())<span class="badge warning">isolating</span>@endif
                @if(worker.withheldSlots() > 0)<span class="badge warning" title="Workers have died of running too much at once">${Formats.count(worker.withheldSlots(), "slot")} withheld</span>@endif
                @if(worker.stuckRuns() > 0)<span class="badge bad">${Formats.count(worker.stuckRuns(), "stuck run")}</span>@endif
                <small>${Formats.oneLine(worker.host())}, pid ${worker.pid()}</small>
                @if(worker.silent())<small class="error">Its heartbeats have stopped, so it has probably died. The next worker to run recovers its tasks.</small>@endif
                @for(WorkerNotice notice : worker.notices())<small class="error">${Formats.oneLine(notice.message())}</small>@endfor
                @for(long id : worker.stuckTasks())<small><a href="${page.taskLink(id)}">Stuck run of task ${id}</a></small>@endfor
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
    @template.listPager(page = page, list = workers)
  </section>
  <section class="card" id="list-queues" hidden="${queues.items().isEmpty()}">
    <header><h2>Queues</h2><a href="${page.link("/kinds")}">Kinds have their own page</a></header>
    <table class="rows">
      <tbody>
        @for(String name : queues.items())
          !{boolean paused = pausedQueues.contains(name);}
          <tr id="${Navigation.rowId("queue", name)}">
            <td class="main-cell">
              <a href="${page.link("/tasks", Map.of("queue", name))}">${name}</a>
              @if(paused)@template.badge(word = "paused")@endif
              <small>${Formats.count(liveWorkers.stream().filter(worker -> worker.queues().contains(name)).count(), "live worker")}</small>
            </td>
            <td><div class="row end">@template.pauseButton(page = page, what = "queue", name = name, paused = paused, row = Navigation.rowId("queue", name))</div></td>
          </tr>
        @endfor
      </tbody>
    </table>
    @template.listPager(page = page, list = queues)
  </section>
  @if(!running.isEmpty())
    <section class="card">
      <header><h2>Running longest</h2></header>
      @template.taskTable(page = page, tasks = running, previews = previews)
    </section>
  @endif
`)
