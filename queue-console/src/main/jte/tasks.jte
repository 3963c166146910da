@import dev.cordon.TaskState
@import dev.cordon.TaskStatus
@import dev.cordon.Workload
@import dev.cordon.console.desk.Action
@import dev.cordon.console.desk.Search
@import dev.cordon.console.desk.TaskQuery
@import dev.cordon.console.desk.Words
@import java.util.List
@import java.util.Map
@import java.util.Optional
@param Page page
@param TaskQuery query
@param Map<String, String> filters
@param Optional<TaskStatus> named
@param Search search
@param boolean brokenOff
@param Previews previews
@template.layout(page = page, title = "Tasks", section = "/tasks", tools = @`
  @if(page.canChange())<a class="button primary" href="${page.link("/enqueue")}">Enqueue</a>@endif
`, content = @`
  <nav class="tabs" aria-label="States">
    <a href="${page.link("/tasks", Page.with(filters, "state", ""))}" aria-current="${query.states().isEmpty() ? "true" : null}">All</a>
    @for(TaskState state : TaskState.values())
      !{var tally = Looks.tally(page.overview(), query, state).filter(some -> some.tasks() > 0);}
      <a href="${page.link("/tasks", Page.with(filters, "state", Words.word(state)))}" aria-current="${query.states().contains(state) ? "true" : null}">
        ${Words.capital(Words.word(state))}
        @if(tally.isPresent())<span class="count ${Looks.tone(Words.word(state))}">${Words.tasks(tally.get())}</span>@endif
      </a>
    @endfor
  </nav>
  <form class="row filters" action="${page.link("/tasks")}">
    @for(String kept : List.of("state", "schedule", "batch", "flowKey", "suspects"))
      @if(filters.containsKey(kept))<input type="hidden" name="${kept}" value="${filters.get(kept)}">@endif
    @endfor
    <input type="search" name="q" value="${query.text()}" placeholder="Search payloads, keys and errors" aria-label="Search payloads, keys and errors">
    <select name="kind" aria-label="Kind">
      <option value="">All kinds</option>
      @for(String name : Looks.names(page.overview(), Workload::kind, query.kind()))<option selected="${name.equals(query.kind())}">${name}</option>@endfor
    </select>
    <select name="queue" aria-label="Queue">
      <option value="">All queues</option>
      @for(String name : Looks.names(page.overview(), Workload::queue, query.queue()))<option selected="${name.equals(query.queue())}">${name}</option>@endfor
    </select>
    <button>Search</button>
    @if(!query.conditions().isEmpty())<a class="button quiet" href="${page.link("/tasks")}">Clear</a>@endif
  </form>
  @if(named.isPresent())
    <p class="news">There is a task with that id: <a href="${page.task(named.get().id())}">#${named.get().id()} ${named.get().kind()}</a></p>
  @endif
  <section class="card">
    <header>
      <h2>Tasks${query.conditions()}, newest first</h2>
      @if(page.canChange() && !search.tasks().isEmpty() && !filters.isEmpty())
        <div class="row">
          @for(Action action : Action.values())
            @if(search.tasks().stream().anyMatch(task -> action.appliesTo(task) && action.reach(query).contains(task.state())))
              !{var fields = Page.with(Page.with(filters, "action", Words.word(action)), "back", page.here());}
              <a class="button small" href="${page.link("/tasks/confirm", fields)}">${Words.capital(Words.word(action))} all…</a>
            @endif
          @endfor
        </div>
      @endif
    </header>
    @if(!search.tasks().isEmpty())
      @template.taskTable(page = page, tasks = search.tasks(), previews = previews)
    @elseif(brokenOff)
      @template.empty(title = "No match yet", text = "There are older tasks still to search.")
    @else
      @template.empty(title = "No task matches", text = "Succeeded and cancelled tasks are kept only as long as their kind's retention says.")
    @endif
    @if(search.next().isPresent())
      <footer class="row spread">
        <span>@if(brokenOff)Searched down to task ${search.next().getAsLong()}@endif</span>
        <a class="button small" rel="next" href="${page.link("/tasks", Page.with(filters, "before", search.next().getAsLong()))}">${brokenOff ? "Keep searching" : "Older"}</a>
      </footer>
    @endif
  </section>
`)
