@import dev.cordon.KindStatus
@import dev.cordon.TaskStatus
@import dev.cordon.console.operations.query.PayloadPreviews
@import dev.cordon.console.operations.query.TaskDetail
@import dev.cordon.console.text.Formats
@import java.util.List
@import java.util.Map
@param PageContext page
@param List<TaskDetail> quarantined
@param boolean more
@param List<TaskStatus> suspects
@param List<TaskStatus> blockers
@param PayloadPreviews previews
@template.layout(page = page, title = "Quarantine", section = "/quarantine", live = true, tools = @`
  @if(page.canChange() && quarantined.size() > 1)
    <a class="button" href="${page.link("/tasks/confirm", Map.of("action", "release", "back", "/quarantine"))}">Release all…</a>
  @endif
`, content = @`
  @for(KindStatus kind : page.overview().troubledKinds())
    <section class="card callout bad">
      <header>
        <div>
          <h2>Kind ${kind.name()} @template.badge(word = Formats.label(kind.state()))</h2>
          <p>
            It was in ${kind.deaths()} deaths, crashes or stuck runs in a row, so its tasks
            ${kind.state() == KindStatus.State.HELD ? "wait, except for probes." : "run only alone."}
            ${kind.nextProbe().map(probe -> "The next probe is due " + page.relative(probe) + ".").orElse("")}
          </p>
        </div>
        @template.postButton(page = page, to = "/kinds/release", fields = Map.of("name", kind.name()), label = "Release the kind", subject = kind.name(), style = "primary")
      </header>
    </section>
  @endfor
  @for(TaskDetail detail : quarantined)
    !{TaskStatus task = detail.task();}
    <section class="card callout warning">
      <header>
        <div>
          <h2><a href="${page.taskLink(task.id())}"><span class="id">#${task.id()}</span> ${task.kind()}</a></h2>
          <p>${Formats.oneLine(detail.quarantineReason().orElse("It is cooling down."))} The cool-down ends ${page.relative(task.runAt())}.</p>
        </div>
        <div class="row">@template.taskActions(page = page, task = task)</div>
      </header>
      <dl class="facts">
        <dt>Payload</dt><dd><code>${Formats.oneLine(detail.payload().text(), 200)}</code> <span class="muted">${Formats.size(task.payloadBytes())}</span></dd>
        <dt>Runs</dt><dd>${Formats.count(task.attempts(), "attempt")}, ${Formats.count(task.interruptions(), "interruption")} in a row</dd>
        @if(task.lastError().isPresent())<dt>Last error</dt><dd class="error">${Formats.oneLine(task.lastError().get())}</dd>@endif
        @if(task.schedule().isPresent())<dt>Schedule</dt><dd>${Formats.oneLine(task.schedule().get())}</dd>@endif
      </dl>
      @if(!detail.deaths().isEmpty())@template.deathTable(page = page, deaths = detail.deaths(), task = task.id())@endif
      @if(task.suspect())<footer>Once released it still runs alone. If the cause is not fixed, that costs one more death.</footer>@endif
    </section>
  @else
    <section class="card">
      @template.emptyState(title = "No task is in quarantine", text = "A task that keeps failing, or keeps killing its worker, cools down here while the other tasks run.")
    </section>
  @endfor
  @if(more)
    <p><a class="button" rel="next" href="${page.link("/quarantine", Map.of("after", Long.toString(quarantined.get(quarantined.size() - 1).task().id())))}">More</a></p>
  @endif
  @if(!blockers.isEmpty())
    <section class="card">
      <header><h2>Blocked keys</h2><span class="muted">Their kinds keep a strict order, so later tasks wait</span></header>
      <table class="rows">
        <thead><tr><th>Flow key</th><th>Blocked by</th><th><span class="visually-hidden">Actions</span></th></tr></thead>
        <tbody>
          @for(TaskStatus task : blockers)
            !{String key = task.flowKey().orElseThrow();}
            <tr>
              <td class="main-cell full-row"><a href="${page.link("/tasks", Map.of("kind", task.kind(), "flowKey", key))}">${Formats.oneLine(key, 120)}</a></td>
              <td class="full-row"><a href="${page.taskLink(task.id())}">#${task.id()} ${task.kind()}</a> @template.badge(word = Formats.label(task.state()))</td>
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
