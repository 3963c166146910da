@import dev.cordon.Death
@import dev.cordon.TaskStatus
@import dev.cordon.console.operations.query.DeathMatrix
@import dev.cordon.console.operations.query.PayloadPreviews
@import dev.cordon.console.text.Formats
@import java.util.Map
@import java.util.Optional
@param PageContext page
@param DeathMatrix matrix
@param Optional<TaskStatus> likelyKiller
@param PayloadPreviews previews
@param String newer
@param String older
@param String position
!{var pager = @`@template.pager(previous = newer, next = older, text = position, previousLabel = page.request.field("q").isPresent() ? "Newest" : "Newer", nextLabel = "Older")`;}
@template.layout(page = page, title = "Deaths", section = "/deaths", live = true, search = "Search by host, kind or #task", content = @`
  @if(matrix.deaths().isEmpty())
    <section class="card">
      @if(!newer.isEmpty() || !older.isEmpty())
        @template.emptyState(title = "No death on this page", text = "Other pages may have some.")
        ${pager}
      @else
        @template.emptyList(page = page, noun = "death", title = "No worker has died", text = "Each death is kept here with the tasks that the worker owned, to show which task kills workers.")
      @endif
    </section>
  @else
    <section class="card callout ${matrix.likelyKiller().isPresent() ? "bad" : "neutral"}">
      <header>
        <h2>${matrix.summary()}</h2>
        @if(likelyKiller.isPresent())
          <div class="row">
            @template.badge(word = Formats.label(likelyKiller.get().state()))
            <a class="button primary" href="${page.taskLink(likelyKiller.get().id())}">Open task ${likelyKiller.get().id()}</a>
          </div>
        @endif
      </header>
      @if(!matrix.rows().isEmpty())@template.deathMatrix(page = page, matrix = matrix, previews = previews)@endif
    </section>
    <section class="card" id="list-skip">
      <header><h2>Timeline, newest first</h2></header>
      <ol class="timeline">
        @for(Death death : matrix.deaths())
          !{var tasks = matrix.byLikelihood(death).stream().limit(12).toList();}
          <li class="bad" aria-current="${page.request.number("id", 0) == death.id() ? "true" : null}" id="death-${death.id()}">
            <div class="row space-between"><strong>Death ${death.id()}: the worker ${Formats.deathCause(death.cause())}</strong> @template.time(page = page, at = death.noticedAt())</div>
            <p class="row">${Formats.oneLine(death.host())}, pid ${death.pid()} @template.heap(used = death.heapUsed(), max = death.heapMax()) <span class="muted">at its last heartbeat</span></p>
            <p class="row chips">
              @for(Death.HeldTask task : tasks)
                <a class="chip ${death.culprit().orElse(matrix.likelyKiller().map(DeathMatrix.Row::id).orElse(0L)) == task.id() ? "bad" : "neutral"}" href="${page.taskLink(task.id())}">#${task.id()} ${task.kind()}${task.alone() ? ", alone" : ""}</a>
              @else
                The worker owned no task.
              @endfor
              @if(death.tasks().size() > tasks.size())and ${death.tasks().size() - tasks.size()} more@endif
            </p>
          </li>
        @endfor
      </ol>
      ${pager}
    </section>
  @endif
`)
