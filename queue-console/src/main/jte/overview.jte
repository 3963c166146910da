@import dev.cordon.Death
@import dev.cordon.Finding
@import dev.cordon.Overview
@import dev.cordon.Tally
@import dev.cordon.TaskState
@import dev.cordon.Workload
@import dev.cordon.console.desk.Lineup
@import dev.cordon.console.desk.Totals
@import dev.cordon.console.desk.Words
@import java.util.List
@import java.util.Map
@param Page page
@param boolean hour
@param ThroughputChart throughput
@param BacklogChart backlog
@param List<Death> deaths
@param Lineup lineup
@param List<String> pausedQueues
@param List<String> pausedKinds
!{Overview overview = page.overview();}
!{List<Finding> findings = overview.findings();}
!{List<TaskState> states = List.of(TaskState.READY, TaskState.DELAYED, TaskState.RUNNING, TaskState.QUARANTINED, TaskState.FAILED);}
@template.layout(page = page, title = "Overview", section = "/", live = true, heading = @`
  Overview <span class="badge ${overview.isHealthy() ? "good" : "bad"}">${overview.isHealthy() ? "healthy" : "needs attention"}</span>
`, tools = @`
  <nav class="switch" aria-label="Span of the charts">
    <a href="${page.link("/")}" aria-current="${hour ? null : "true"}">5 min</a>
    <a href="${page.link("/?span=hour")}" aria-current="${hour ? "true" : null}">1 hour</a>
  </nav>
`, content = @`
  <ul class="card findings" aria-label="Findings" hidden="${findings.isEmpty()}">
    @for(Finding finding : findings.subList(0, Math.min(8, findings.size())))
      !{var prime = lineup.prime().filter(row -> finding.type() == Finding.Type.CRASH_LOOP || finding.type() == Finding.Type.DEATH);}
      !{var link = prime.map(row -> page.task(row.id())).or(() -> Looks.link(page, finding));}
      <li class="${finding.isTrouble() ? "bad" : "plain"}">
        <span class="mark" role="img" aria-label="${Words.word(finding.severity())}">${finding.isTrouble() ? "!" : "i"}</span>
        <p><strong>${finding.message()}</strong> <span>${prime.isPresent() ? lineup.verdict() : finding.advice()}</span></p>
        @if(link.isPresent())<a class="button small" href="${link.get()}">${prime.map(row -> "Open task " + row.id()).orElse("Show")}</a>@endif
      </li>
    @endfor
    @if(findings.size() > 8)<li class="muted">And ${findings.size() - 8} more, which cordon doctor lists.</li>@endif
  </ul>
  <div class="tiles">
    @for(TaskState state : states)
      !{Tally tally = Totals.of(overview, Looks.part(state).orElseThrow());}
      <a class="card tile ${Looks.tone(Words.word(state))}${tally.tasks() == 0 ? " none" : ""}"
         href="${state == TaskState.QUARANTINED ? page.link("/quarantine") : page.link("/tasks", Map.of("state", Words.word(state)))}">
        <span>${Words.capital(Words.word(state))}</span><strong>${Words.tasks(tally)}</strong>
      </a>
    @endfor
    <a class="card tile good${overview.liveWorkers() == 0 ? " none" : ""}" href="${page.link("/workers")}"><span>Workers</span><strong>${overview.liveWorkers()}</strong></a>
  </div>
  @template.charts(page = page, throughput = throughput, backlog = backlog, deaths = deaths)
  <section class="card">
    <header><h2>Queues and kinds</h2></header>
    @if(overview.workloads().isEmpty())
      @template.empty(title = "No tasks yet", text = "Each queue and kind appears here with its first task.")
    @else
      <table class="rows">
        <thead>
          <tr>
            <th>Kind</th>
            @for(TaskState state : states)<th class="figure">${Words.capital(Words.word(state))}</th>@endfor
            <th class="figure">Stored</th><th class="figure">Oldest due</th><th class="figure">Last success</th>
          </tr>
        </thead>
        <tbody>
          @for(Workload work : overview.workloads())
            !{var scope = Map.of("kind", work.kind(), "queue", work.queue());}
            <tr>
              <td class="lead whole">
                <a href="${page.link("/tasks", scope)}">${work.kind()}</a> <span class="muted">in ${work.queue()}</span>
                @for(String word : Totals.hindrance(overview, work).stream().toList())@template.badge(word = word)@endfor
              </td>
              @for(TaskState state : states)
                !{Tally tally = Looks.part(state).orElseThrow().apply(work);}
                <td class="figure${tally.tasks() == 0 ? " zero" : ""}" data-label="${Words.capital(Words.word(state))}">
                  @if(tally.tasks() == 0)0@else<a class="${Looks.tone(Words.word(state))}" href="${page.link("/tasks", Page.with(scope, "state", Words.word(state)))}">${Words.tasks(tally)}</a>@endif
                </td>
              @endfor
              <td class="figure" data-label="Stored">${Words.size(work.stored())}</td>
              <td class="figure${work.oldestDue().isEmpty() ? " zero" : ""}" data-label="Oldest due">${work.oldestDue().map(Words::time).orElse("–")}</td>
              <td class="figure muted" data-label="Last success">${work.sinceLastSuccess().map(age -> Words.relative(overview.takenAt().minus(age), overview.takenAt())).orElse("never")}</td>
            </tr>
          @endfor
        </tbody>
      </table>
    @endif
    @if(!pausedQueues.isEmpty() || !pausedKinds.isEmpty())
      <footer class="row">
        Paused:
        @for(String name : pausedQueues)<span>queue <strong>${name}</strong></span> @template.pauseButton(page = page, what = "queue", name = name, paused = true)@endfor
        @for(String name : pausedKinds)<span>kind <strong>${name}</strong></span> @template.pauseButton(page = page, what = "kind", name = name, paused = true)@endfor
      </footer>
    @endif
  </section>
`)
