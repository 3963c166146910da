@import dev.cordon.BlockedKey
@import dev.cordon.HeldKey
@import dev.cordon.KindStatus
@import dev.cordon.Overview
@import dev.cordon.TaskStatus
@import dev.cordon.console.operations.query.PayloadPreviews
@import dev.cordon.console.operations.query.TaskDetail
@import dev.cordon.console.text.Formats
@import java.util.List
@import java.util.Map
@param PageContext page
@param PagedList<TaskStatus> quarantined
@param List<TaskDetail> details
@param PagedList<TaskStatus> suspects
@param PagedList<BlockedKey> blockedKeys
@param Map<Long, TaskStatus> blockers
@param PagedList<HeldKey> heldKeys
@param String quarantinedNote
@param String suspectsNote
@param PayloadPreviews previews
@template.layout(page = page, title = "Quarantine", section = "/quarantine", live = true, search = "Search tasks and keys", tools = @`
  @if(page.canChange() && quarantined.shown().total() > 1 && page.request.field("q").isEmpty())
    <a class="button" href="${page.link("/tasks/confirm", Map.of("action", "release", "back", "/quarantine"))}">Release all…</a>
  @endif
`, content = @`
  @for(KindStatus kind : page.overview().troubledKinds())
    <section class="card callout bad" id="${Navigation.rowId("kind", kind.name())}">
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
  @for(TaskDetail detail : details)
    !{TaskStatus task = detail.task();}
    <section class="card callout warning" id="task-${task.id()}">
      <header>
        <div>
          <h2><a href="${page.taskLink(task.id())}"><span class="id">#${task.id()}</span> ${task.kind()}</a></h2>
          <p>${Formats.oneLine(detail.quarantineReason().orElse("It is cooling down."))} The cool-down ends ${page.relative(task.runAt())}.</p>
        </div>
        <div class="row">@template.taskActions(page = page, task = task, row = "task-" + task.id())</div>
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
      @template.emptyList(page = page, noun = "quarantined task", title = "No task is in quarantine", text = "A task that keeps failing, or keeps killing its worker, cools down here while the other tasks run.")
    </section>
  @endfor
  @if(!details.isEmpty())<div class="card">@template.listPager(page = page, list = quarantined, note = quarantinedNote)</div>@endif
  @if(!blockedKeys.items().isEmpty())
    <section class="card" id="list-blocked">
      <header><h2>Blocked keys</h2><span class="muted">Their kinds keep a strict order, so later tasks wait</span></header>
      <table class="rows">
        <thead><tr><th>Flow key</th><th>Blocked by</th><th><span class="visually-hidden">Actions</span></th></tr></thead>
        <tbody>
          @for(BlockedKey key : blockedKeys.items())
            !{TaskStatus task = blockers.get(key.taskId());}
            <tr id="${Navigation.rowId("blocked", key.taskId() + " " + key.queue() + " " + key.kind())}">
              <td class="main-cell full-row">
                <a href="${page.taskLink(key.taskId())}">${Formats.oneLine(key.flowKey(), 120)}</a>
                <small><a href="${page.link("/tasks", Map.of("kind", key.kind(), "queue", key.queue(), "flowKey", key.flowKey(), "state", "ready"))}">The tasks that wait</a></small>
              </td>
              <td class="full-row">
                @if(task == null)#${key.taskId()}, which was just deleted@else<a href="${page.taskLink(task.id())}">#${task.id()} ${task.kind()}</a> @template.badge(word = Formats.label(task.state()))@endif
              </td>
              <td>@if(task != null)<div class="row">@template.taskActions(page = page, task = task, row = "list-blocked")</div>@endif</td>
            </tr>
          @endfor
        </tbody>
      </table>
      @template.listPager(page = page, list = blockedKeys, note = QuarantinePage.limitNote(page.overview().blockedKeys(), Overview.LISTED_KEYS))
    </section>
  @endif
  @if(!heldKeys.items().isEmpty())
    <section class="card" id="list-held">
      <header><h2>Held keys</h2><span class="muted">A handler has snoozed the whole key. It goes on by itself.</span></header>
      <table class="rows">
        <thead><tr><th>Flow key</th><th>Snoozed by</th><th class="numeric">Goes on</th></tr></thead>
        <tbody>
          @for(HeldKey key : heldKeys.items())
            <tr id="${Navigation.rowId("held", key.kind() + " " + key.flowKey())}">
              <td class="main-cell full-row"><a href="${page.link("/tasks", Map.of("kind", key.kind(), "flowKey", key.flowKey()))}">${Formats.oneLine(key.flowKey(), 120)}</a></td>
              <td data-label="Snoozed by"><a href="${page.taskLink(key.taskId())}">#${key.taskId()} ${key.kind()}</a></td>
              <td class="numeric" data-label="Goes on">@template.time(page = page, at = key.until())</td>
            </tr>
          @endfor
        </tbody>
      </table>
      @template.listPager(page = page, list = heldKeys, note = QuarantinePage.limitNote(page.overview().heldKeys(), Overview.LISTED_KEYS))
    </section>
  @endif
  @if(!suspects.items().isEmpty())
    <section class="card" id="list-suspects">
      <header><h2>Suspects, which run alone</h2><a href="${page.link("/tasks?suspects=yes")}">All suspects</a></header>
      @template.taskTable(page = page, tasks = suspects.items(), previews = previews)
      @template.listPager(page = page, list = suspects, note = suspectsNote)
    </section>
  @endif
`)
