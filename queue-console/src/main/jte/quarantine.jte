@import dev.cordon.KindStatus
@import dev.cordon.TaskStatus
@import dev.cordon.console.desk.Dossier
@import dev.cordon.console.desk.Words
@import java.util.List
@import java.util.Map
@param Page page
@param List<Dossier> cases
@param boolean more
@param List<TaskStatus> suspects
@param List<TaskStatus> blockers
@param Previews previews
@template.layout(page = page, title = "Quarantine", section = "/quarantine", live = true, tools = @`
  @if(page.canChange() && cases.size() > 1)
    <a class="button" href="${page.link("/tasks/confirm", Map.of("action", "release", "back", "/quarantine"))}">Release all…</a>
  @endif
`, content = @`
  @for(KindStatus kind : page.overview().troubledKinds())
    <section class="card case bad">
      <header>
        <div>
          <h2>Kind ${kind.name()} @template.badge(word = Words.word(kind.state()))</h2>
          <p>
            It was in ${Words.count(kind.deaths(), "death")} with no success between, so its tasks
            ${kind.state() == KindStatus.State.HELD ? "wait, but for single probes." : "run only alone."}
            ${kind.nextProbe().map(probe -> "The next probe is due " + page.relative(probe) + ".").orElse("")}
          </p>
        </div>
        @template.post(page = page, to = "/kinds/release", fields = Map.of("name", kind.name()), label = "Release the kind", about = kind.name(), look = "primary")
      </header>
    </section>
  @endfor
  @for(Dossier dossier : cases)
    !{TaskStatus task = dossier.task();}
    <section class="card case wary">
      <header>
        <div>
          <h2><a href="${page.task(task.id())}"><span class="id">#${task.id()}</span> ${task.kind()}</a></h2>
          <p>${Words.line(dossier.quarantineReason().orElse("It is cooling down."))} The cool-down ends ${page.relative(task.runAt())}.</p>
        </div>
        <div class="row">@template.taskActions(page = page, task = task)</div>
      </header>
      <dl class="facts">
        <dt>Payload</dt><dd><code>${Words.line(dossier.payload().text(), 200)}</code> <span class="muted">${Words.size(task.payloadBytes())}</span></dd>
        <dt>Runs</dt><dd>${Words.count(task.attempts(), "attempt")}, ${Words.count(task.interruptions(), "interruption")} in a row</dd>
        @if(task.lastError().isPresent())<dt>Last error</dt><dd class="error">${Words.line(task.lastError().get())}</dd>@endif
        @if(task.schedule().isPresent())<dt>Schedule</dt><dd>${Words.line(task.schedule().get())}</dd>@endif
      </dl>
      @if(!dossier.deaths().isEmpty())@template.deathTable(page = page, deaths = dossier.deaths(), task = task.id())@endif
      @if(task.suspect())<footer>Once released it still runs alone. If the cause is not fixed, that costs one more death.</footer>@endif
    </section>
  @else
    <section class="card">
      @template.empty(title = "No task is in quarantine", text = "A task that keeps failing, or keeps killing its worker, cools down here while the rest go on.")
    </section>
  @endfor
  @if(more)
    <p><a class="button" rel="next" href="${page.link("/quarantine", Map.of("after", Long.toString(cases.get(cases.size() - 1).task().id())))}">More</a></p>
  @endif
  @if(!blockers.isEmpty())
    <section class="card">
      <header><h2>Blocked keys</h2><span class="muted">Their kinds keep a strict order, so later tasks wait</span></header>
      <table class="rows">
        <thead><tr><th>Flow key</th><th>Held up by</th><th><span class="unseen">Actions</span></th></tr></thead>
        <tbody>
          @for(TaskStatus task : blockers)
            !{String key = task.flowKey().orElseThrow();}
            <tr>
              <td class="lead whole"><a href="${page.link("/tasks", Map.of("kind", task.kind(), "flowKey", key))}">${Words.line(key, 120)}</a></td>
              <td class="whole"><a href="${page.task(task.id())}">#${task.id()} ${task.kind()}</a> @template.badge(word = Words.word(task.state()))</td>
              <td><div class="row">@template.taskActions(page = page, task = task)</div></td>
            </tr>
          @endfor
        </tbody>
      </table>
    </section>
  @endif
  @if(!suspects.isEmpty())
    <section class="card">
      <header><h2>Suspects, which run alone</h2><a href="${page.link("/tasks?suspects=yes")}">All suspects</a></header>
      @template.taskTable(page = page, tasks = suspects, previews = previews)
    </section>
  @endif
`)
