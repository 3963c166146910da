@import dev.cordon.Death
@import dev.cordon.Finding
@import dev.cordon.Overview
@import dev.cordon.Tally
@import dev.cordon.TaskState
@import dev.cordon.Workload
@import dev.cordon.console.operations.query.DeathMatrix
@import dev.cordon.console.operations.query.WorkloadSummary
@import dev.cordon.console.text.Formats
@import dev.cordon.console.web.chart.BacklogChart
@import dev.cordon.console.web.chart.ThroughputChart
@import java.util.List
@import java.util.Map
@param PageContext page
@param boolean hour
@param ThroughputChart throughput
@param BacklogChart backlog
@param List<Death> deaths
@param DeathMatrix matrix
@param PagedList<Finding> findings
@param PagedList<Workload> workloads
@param List<String> pausedQueues
@param List<String> pausedKinds
!{Overview overview = page.overview();}
!{List<TaskState> states = List.of(TaskState.READY, TaskState.DELAYED, TaskState.RUNNING, TaskState.QUARANTINED, TaskState.FAILED);}
@template.layout(page = page, title = "Overview", section = "/", live = true, search = "Search findings, kinds and queues", heading = @`
  Overview <span class="badge ${overview.isHealthy() ? "good" : "bad"}">${overview.isHealthy() ? "healthy" : "needs attention"}</span>
`, tools = @`
  <nav class="segmented" aria-label="Span of the charts">
    <a href="${page.link("/")}" aria-current="${hour ? null : "true"}">5 min</a>
    <a href="${page.link("/?span=hour")}" aria-current="${hour ? "true" : null}">1 hour</a>
  </nav>
`, content = @`
  <section class="card" id="list-findings" hidden="${overview.findings().isEmpty()}">
    @if(findings.items().isEmpty())<p class="no-match">No finding matches the search.</p>@endif
    <ul class="findings" aria-label="Findings">
      @for(Finding finding : findings.items())
        !{var likelyKiller = matrix.killerOfLatest().filter(row -> finding.type() == Finding.Type.CRASH_LOOP || finding.type() == Finding.Type.DEATH);}
        !{var link = likelyKiller.map(row -> page.taskLink(row.id())).or(() -> Navigation.findingLink(page, finding));}
        <li class="${finding.isTrouble() ? "bad" : "neutral"}">
          <span class="severity-icon" role="img" aria-label="${Formats.label(finding.severity())}">${finding.isTrouble() ? "!" : "i"}</span>
          <p><strong>${finding.message()}</strong> <span>${likelyKiller.isPresent() ? matrix.summary() : finding.advice()}</span></p>
          @if(link.isPresent())<a class="button small" href="${link.get()}">${likelyKiller.map(row -> "Open task " + row.id()).orElse("Show")}</a>@endif
        </li>
      @endfor
    </ul>
    @template.listPager(page = page, list = findings)
  </section>
  <div class="tiles">
    @for(TaskState state : states)
      !{Tally count = WorkloadSummary.total(overview, WorkloadSummary.counter(state).orElseThrow());}
      <a class="card tile ${Styles.colorClass(Formats.label(state))}${count.tasks() == 0 ? " none" : ""}"
         href="${state == TaskState.QUARANTINED ? page.link("/quarantine") : page.link("/tasks", Map.of("state", Formats.label(state)))}">
        <span>${Formats.capitalize(Formats.label(state))}</span><strong>${Formats.taskCount(count)}</strong>
      </a>
    @endfor
    <a class="card tile good${overview.liveWorkers() == 0 ? " none" : ""}" href="${page.link("/workers")}"><span>Workers</span><strong>${overview.liveWorkers()}</strong></a>
  </div>
  @template.charts(page = page, throughput = throughput, backlog = backlog, deaths = deaths)
  <section class="card" id="list-workloads">
    <header><h2>Queues and kinds</h2></header>
    @if(workloads.items().isEmpty())
      @template.emptyList(page = page, noun = "queue or kind", title = "No tasks yet", text = "Each queue and kind appears here with its first task.")
    @else
      <table class="rows">
        <thead>
          <tr>
            <th>Kind</th>
            @for(TaskState state : states)<th class="numeric">${Formats.capitalize(Formats.label(state))}</th>@endfor
            <th class="numeric">Stored</th><th class="numeric">Oldest due</th><th class="numeric">Last success</th>
          </tr>
        </thead>
        <tbody>
          @for(Workload work : workloads.items())
            !{var scope = Map.of("kind", work.kind(), "queue", work.queue());}
            <tr id="${Navigation.rowId("workload", work.queue() + " " + work.kind())}">
              <td class="main-cell full-row">
                <a href="${page.link("/tasks", scope)}">${work.kind()}</a> <span class="muted">in ${work.queue()}</span>
                @for(String word : WorkloadSummary.blockedReason(overview, work).stream().toList())@template.badge(word = word)@endfor
              </td>
              @for(TaskState state : states)
                !{Tally count = WorkloadSummary.counter(state).orElseThrow().apply(work);}
                <td class="numeric${count.tasks() == 0 ? " zero" : ""}" data-label="${Formats.capitalize(Formats.label(state))}">
                  @if(count.tasks() == 0)0@else<a class="${Styles.colorClass(Formats.label(state))}" href="${page.link("/tasks", PageContext.withField(scope, "state", Formats.label(state)))}">${Formats.taskCount(count)}</a>@endif
                </td>
              @endfor
              <td class="numeric" data-label="Stored">${Formats.size(work.stored())}</td>
              <td class="numeric${work.oldestDue().isEmpty() ? " zero" : ""}" data-label="Oldest due">${work.oldestDue().map(Formats::duration).orElse("–")}</td>
              <td class="numeric muted" data-label="Last success">${work.sinceLastSuccess().map(age -> Formats.relative(overview.takenAt().minus(age), overview.takenAt())).orElse("never")}</td>
            </tr>
          @endfor
        </tbody>
      </table>
    @endif
    @template.listPager(page = page, list = workloads)
    @if(!pausedQueues.isEmpty() || !pausedKinds.isEmpty())
      <footer class="row">
        Paused:
        @for(String name : pausedQueues)<span>queue <strong>${name}</strong></span> @template.pauseButton(page = page, what = "queue", name = name, paused = true)@endfor
        @for(String name : pausedKinds)<span>kind <strong>${name}</strong></span> @template.pauseButton(page = page, what = "kind", name = name, paused = true)@endfor
      </footer>
    @endif
  </section>
`)
