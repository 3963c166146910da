@import dev.cordon.TaskState
@import dev.cordon.TaskStatus
@import dev.cordon.console.operations.admin.SignalSender
@import dev.cordon.console.operations.query.BlockingTasks
@import dev.cordon.console.operations.query.ShownValue
@import dev.cordon.console.operations.query.TaskDetail
@import dev.cordon.console.operations.query.TaskWork
@import dev.cordon.console.operations.query.TimelineEntry
@import dev.cordon.console.text.Formats
@import java.util.Map
@import java.util.Optional
@param PageContext page
@param TaskDetail detail
@param TaskWork work
@param Optional<ShownValue> stepValue
!{TaskStatus task = detail.task();}
!{String id = Long.toString(task.id());}
!{var latestTrace = detail.latestTrace();}
!{var links = TaskPages.factLinks(page, task);}
!{var blocking = BlockingTasks.explain(page.overview(), task);}
@template.layout(page = page, title = "Task " + task.id(), section = "/tasks", live = true, heading = @`
  <span class="id">#${task.id()}</span> ${task.kind()} @template.badge(word = Formats.label(task.state()))
`, tools = @`
  @if(page.canChange() && SignalSender.canReceive(task))
    <a class="button" href="${page.link("/tasks/signal", Map.of("id", id))}">Send a signal…</a>
  @endif
  @template.taskActions(page = page, task = task)
`, content = @`
  <p class="notice bad" hidden="${blocking.isEmpty()}">
    @if(blocking.isPresent())${blocking.get()} <a href="${page.link("/tasks", Map.of("kind", task.kind(), "flowKey", task.flowKey().orElseThrow()))}">Show them</a>@endif
  </p>
  <div class="two-columns">
    <div class="stack">
      @if(!work.reasons().isEmpty())
        <section class="card" id="why">
          <header><h2>Why it waits</h2></header>
          <div class="body">@template.waitReasons(page = page, reasons = work.reasons())</div>
        </section>
      @endif
      @if(work.describeUnreadSignals().isPresent())<section class="card" id="unread-signals"><header><p>${work.describeUnreadSignals().get()}</p></header></section>@endif
      @if(!work.steps().isEmpty())@template.steps(page = page, task = task, steps = work.steps(), value = stepValue)@endif
      <section class="card" id="timeline">
        <header><h2>Timeline</h2></header>
        <ol class="timeline">
          @for(TimelineEntry entry : detail.timeline())
            <li class="${Styles.colorClass(entry.label())}">
              <div class="row space-between"><strong>${Formats.capitalize(entry.label())}</strong> @template.time(page = page, at = entry.at())</div>
              <p>${Formats.oneLine(entry.message())}</p>
              @if(entry.worker().isPresent())<small>on ${Formats.oneLine(entry.worker().get())}</small>@endif
              @if(entry.stackTrace().isPresent())
                <details open="${task.state() != TaskState.SUCCEEDED && latestTrace.equals(Optional.of(entry))}">
                  <summary>${entry.label().equals("interrupted") ? "Output of the sandbox" : "Stack trace"}</summary>
                  <pre tabindex="0">${Formats.multiline(entry.stackTrace().get())}</pre>
                </details>
              @endif
            </li>
          @endfor
        </ol>
      </section>
      @if(!detail.deaths().isEmpty())
        <section class="card">
          <header><h2>Deaths that it was in</h2></header>
          @template.deathTable(page = page, deaths = detail.deaths(), task = task.id())
        </section>
      @endif
    </div>
    <div class="stack">
      @if(work.result().isPresent())
        @template.taskValue(id = task.id(), what = "result", value = ShownValue.of(work.result().get(), TaskPages.PAYLOAD_BYTES))
      @endif
      @template.taskValue(id = task.id(), what = "payload", value = detail.shownPayload())
      @if(!work.children().isEmpty())
        <section class="card" id="children">
          <header><h2>Children</h2><a href="${page.link("/tasks", Map.of("parent", id))}">Show all</a></header>
          <p class="body child-counts">
            @for(var count : work.children().entrySet())
              !{String state = Formats.label(count.getKey());}
              <a class="badge ${Styles.colorClass(state)}" href="${page.link("/tasks", Map.of("parent", id, "state", state))}">${Formats.number(count.getValue())} ${state}</a>
            @endfor
          </p>
        </section>
      @endif
      <section class="card" id="facts">
        <header><h2>Facts</h2></header>
        <dl class="facts">
          @for(var fact : detail.facts(at -> page.relative(at) + " · " + Formats.timestamp(at)).entrySet())
            <dt>${fact.getKey()}</dt>
            <dd>@if(links.containsKey(fact.getKey()))<a href="${links.get(fact.getKey())}">${fact.getValue()}</a>@else${fact.getValue()}@endif</dd>
          @endfor
        </dl>
      </section>
    </div>
  </div>
`)
