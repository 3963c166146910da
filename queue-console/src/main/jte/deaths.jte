@import dev.cordon.Death
@import dev.cordon.TaskStatus
@import dev.cordon.console.desk.Lineup
@import dev.cordon.console.desk.Words
@import java.util.Map
@import java.util.Optional
@param Page page
@param Lineup lineup
@param Optional<TaskStatus> prime
@param Previews previews
@param boolean more
@template.layout(page = page, title = "Deaths", section = "/deaths", live = true, content = @`
  @if(lineup.deaths().isEmpty())
    <section class="card">
      @template.empty(title = "No worker has died", text = "Each death is kept here with the tasks that it held, so that a killer stands out.")
    </section>
  @else
    <section class="card case ${lineup.prime().isPresent() ? "bad" : "plain"}">
      <header>
        <h2>${lineup.verdict()}</h2>
        @if(prime.isPresent())
          <div class="row">
            @template.badge(word = Words.word(prime.get().state()))
            <a class="button primary" href="${page.task(prime.get().id())}">Open task ${prime.get().id()}</a>
          </div>
        @endif
      </header>
      @if(!lineup.rows().isEmpty())@template.lineup(page = page, lineup = lineup, previews = previews)@endif
    </section>
    <section class="card">
      <header><h2>Timeline, newest first</h2></header>
      <ol class="timeline">
        @for(Death death : lineup.deaths())
          !{var held = lineup.byLikelihood(death).stream().limit(12).toList();}
          <li class="bad" id="death-${death.id()}">
            <div class="row spread"><strong>Death ${death.id()}: the worker ${Words.cause(death.cause())}</strong> @template.time(page = page, at = death.noticedAt())</div>
            <p class="row">${Words.line(death.host())}, pid ${death.pid()} @template.heap(used = death.heapUsed(), max = death.heapMax()) <span class="muted">at its last heartbeat</span></p>
            <p class="row chips">
              @for(Death.HeldTask task : held)
                <a class="chip ${death.culprit().orElse(lineup.prime().map(Lineup.Row::id).orElse(0L)) == task.id() ? "bad" : "plain"}" href="${page.task(task.id())}">#${task.id()} ${task.kind()}${task.alone() ? ", alone" : ""}</a>
              @else
                It held no task.
              @endfor
              @if(death.tasks().size() > held.size())and ${death.tasks().size() - held.size()} more@endif
            </p>
          </li>
        @endfor
      </ol>
      @if(more)
        <footer><a class="button small" rel="next" href="${page.link("/deaths", Map.of("before", Long.toString(lineup.deaths().get(lineup.deaths().size() - 1).id())))}">Older</a></footer>
      @endif
    </section>
  @endif
`)
