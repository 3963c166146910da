@import dev.cordon.TaskStatus
@import dev.cordon.console.operations.query.BlockingTasks
@import dev.cordon.console.operations.query.TaskDetail
@import dev.cordon.console.operations.query.TimelineEntry
@import dev.cordon.console.text.Formats
@import java.util.Map
@param PageContext page
@param TaskDetail detail
!{TaskStatus task = detail.task();}
!{var blocking = BlockingTasks.explain(page.overview(), task);}
@template.layout(page = page, title = "Task " + task.id(), section = "/tasks", live = true, heading = @`
  <span class="id">#${task.id()}</span> ${task.kind()} @template.badge(word = Formats.label(task.state()))
`, tools = @`@template.taskActions(page = page, task = task)`, content = @`
  <p class="notice bad" hidden="${blocking.isEmpty()}">
    @if(blocking.isPresent())${blocking.get()} <a href="${page.link("/tasks", Map.of("kind", task.kind(), "flowKey", task.flowKey().orElseThrow()))}">Show them</a>@endif
  </p>
  <div class="two-columns">
    <div class="stack">
      <section class="card">
        <header><h2>Timeline</h2></header>
        <ol class="timeline">
          @for(TimelineEntry entry : detail.timeline())
            <li class="${Styles.colorClass(entry.label())}">
              <div class="row space-between"><strong>${Formats.capitalize(entry.label())}</strong> @template.time(page = page, at = entry.at())</div>
              <p>${Formats.oneLine(entry.message())}</p>
              @if(entry.worker().isPresent())<small>on ${Formats.oneLine(entry.worker().get())}</small>@endif
              @if(entry.stackTrace().isPresent())
                <details><summary>Stack trace</summary><pre tabindex="0">${Formats.multiline(entry.stackTrace().get())}</pre></details>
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
      <section class="card">
        <header><h2>Payload</h2><span class="muted">${Formats.size(task.payloadBytes())}</span></header>
        <pre class="payload" tabindex="0">${detail.payloadText()}</pre>
        @if(detail.isPayloadTruncated())
          <footer>The first ${Formats.size(detail.payload().size())}. For all of it: <code>cordon task ${task.id()} --payload</code></footer>
        @endif
      </section>
      <section class="card">
        <header><h2>Facts</h2></header>
        <dl class="facts">
          @for(var fact : detail.facts(at -> page.relative(at) + " · " + Formats.timestamp(at)).entrySet())
            <dt>${fact.getKey()}</dt><dd>${fact.getValue()}</dd>
          @endfor
        </dl>
      </section>
    </div>
  </div>
`)
