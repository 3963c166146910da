@import dev.cordon.TaskStatus
@import dev.cordon.console.desk.Blockers
@import dev.cordon.console.desk.Dossier
@import dev.cordon.console.desk.Moment
@import dev.cordon.console.desk.Words
@import java.util.Map
@param Page page
@param Dossier dossier
!{TaskStatus task = dossier.task();}
!{var holdUp = Blockers.explain(page.overview(), task);}
@template.layout(page = page, title = "Task " + task.id(), section = "/tasks", live = true, heading = @`
  <span class="id">#${task.id()}</span> ${task.kind()} @template.badge(word = Words.word(task.state()))
`, tools = @`@template.taskActions(page = page, task = task)`, content = @`
  <p class="news bad" hidden="${holdUp.isEmpty()}">
    @if(holdUp.isPresent())${holdUp.get()} <a href="${page.link("/tasks", Map.of("kind", task.kind(), "flowKey", task.flowKey().orElseThrow()))}">Show them</a>@endif
  </p>
  <div class="split">
    <div class="stack">
      <section class="card">
        <header><h2>Timeline</h2></header>
        <ol class="timeline">
          @for(Moment moment : dossier.timeline())
            <li class="${Looks.tone(moment.what())}">
              <div class="row spread"><strong>${Words.capital(moment.what())}</strong> @template.time(page = page, at = moment.at())</div>
              <p>${Words.line(moment.message())}</p>
              @if(moment.worker().isPresent())<small>on ${Words.line(moment.worker().get())}</small>@endif
              @if(moment.stackTrace().isPresent())
                <details><summary>Stack trace</summary><pre tabindex="0">${Words.block(moment.stackTrace().get())}</pre></details>
              @endif
            </li>
          @endfor
        </ol>
      </section>
      @if(!dossier.deaths().isEmpty())
        <section class="card">
          <header><h2>Deaths that held it</h2></header>
          @template.deathTable(page = page, deaths = dossier.deaths(), task = task.id())
        </section>
      @endif
    </div>
    <div class="stack">
      <section class="card">
        <header><h2>Payload</h2><span class="muted">${Words.size(task.payloadBytes())}</span></header>
        <pre class="payload" tabindex="0">${dossier.payloadText()}</pre>
        @if(dossier.isCutOff())
          <footer>The first ${Words.size(dossier.payload().size())}. For all of it: <code>cordon task ${task.id()} --payload</code></footer>
        @endif
      </section>
      <section class="card">
        <header><h2>Facts</h2></header>
        <dl class="facts">
          @for(var fact : dossier.facts(at -> page.relative(at) + " · " + Words.stamp(at)).entrySet())
            <dt>${fact.getKey()}</dt><dd>${fact.getValue()}</dd>
          @endfor
        </dl>
      </section>
    </div>
  </div>
`)
