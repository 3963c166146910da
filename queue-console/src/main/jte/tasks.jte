@import dev.cordon.TaskState
@import dev.cordon.TaskStatus
@import dev.cordon.Workload
@import dev.cordon.console.operations.admin.TaskAction
@import dev.cordon.console.operations.query.PayloadPreviews
@import dev.cordon.console.operations.query.TaskQuery
@import dev.cordon.console.operations.query.TaskSearch
@import dev.cordon.console.operations.query.TaskWaits
@import dev.cordon.console.operations.query.WorkloadSummary
@import dev.cordon.console.text.Formats
@import java.util.List
@import java.util.Map
@import java.util.Optional
@param PageContext page
@param TaskQuery query
@param Map<String, String> filters
@param Optional<TaskStatus> taskWithId
@param TaskSearch search
@param TaskWaits waits
@param PayloadPreviews previews
@template.layout(page = page, title = "Tasks", section = "/tasks", tools = @`
  @if(page.canChange())<a class="button primary" href="${page.link("/enqueue")}">Enqueue</a>@endif
`, content = @`
  <nav class="tabs" aria-label="States">
    <a href="${page.link("/tasks", PageContext.withField(filters, "state", ""))}" aria-current="${query.states().isEmpty() ? "true" : null}">All</a>
    @for(TaskState state : TaskState.values())
      !{var count = WorkloadSummary.count(page.overview(), query, state).filter(some -> some.tasks() > 0);}
      <a href="${page.link("/tasks", PageContext.withField(filters, "state", Formats.label(state)))}" aria-current="${query.states().contains(state) ? "true" : null}">
        ${Formats.capitalize(Formats.label(state))}
        @if(count.isPresent())<span class="count ${Styles.colorClass(Formats.label(state))}">${Formats.taskCount(count.get())}</span>@endif
      </a>
    @endfor
  </nav>
  <form class="row filters" action="${page.link("/tasks")}">
    @for(String kept : List.of("state", "schedule", "batch", "flowKey", "parent", "suspects"))
      @if(filters.containsKey(kept))<input type="hidden" name="${kept}" value="${filters.get(kept)}">@endif
    @endfor
    <input type="search" name="q" value="${query.text()}" placeholder="Search payloads, keys and errors" aria-label="Search payloads, keys and errors">
    <select name="kind" aria-label="Kind">
      <option value="">All kinds</option>
      @for(String name : WorkloadSummary.names(page.overview(), Workload::kind, query.kind()))<option selected="${name.equals(query.kind())}">${name}</option>@endfor
    </select>
    <select name="queue" aria-label="Queue">
      <option value="">All queues</option>
      @for(String name : WorkloadSummary.names(page.overview(), Workload::queue, query.queue()))<option selected="${name.equals(query.queue())}">${name}</option>@endfor
    </select>
    <button>Search</button>
    @if(!query.describeConditions().isEmpty())<a class="button borderless" href="${page.link("/tasks")}">Clear</a>@endif
  </form>
  @if(taskWithId.isPresent())
    <p class="notice">There is a task with that id: <a href="${page.taskLink(taskWithId.get().id())}">#${taskWithId.get().id()} ${taskWithId.get().kind()}</a></p>
  @endif
  @if(query.flowKey() != null && !waits.tasksInTheWay().isEmpty())
    <div class="notice" id="in-the-way">@template.waitReasons(page = page, reasons = waits.tasksInTheWay())</div>
  @endif
  <section class="card">
    <header>
      <h2>Tasks${query.describeConditions()}, newest first</h2>
      @if(query.parent() != null)<a href="${page.taskLink(query.parent())}">Show the parent</a>@endif
      @if(page.canChange() && !search.tasks().isEmpty() && !filters.isEmpty())
        <div class="row">
          @for(TaskAction action : TaskAction.values())
            @if(search.tasks().stream().anyMatch(task -> action.appliesTo(task) && action.targetStates(query).contains(task.state())))
              !{var fields = PageContext.withField(PageContext.withField(filters, "action", Formats.label(action)), "back", page.currentPath());}
              <a class="button small" href="${page.link("/tasks/confirm", fields)}">${Formats.capitalize(Formats.label(action))} all…</a>
            @endif
          @endfor
        </div>
      @endif
    </header>
    @if(!search.tasks().isEmpty())
      @template.taskTable(page = page, tasks = search.tasks(), previews = previews, waits = waits)
    @elseif(search.stoppedAt().isPresent())
      @template.emptyState(title = "No match yet", text = "There are " + (search.stoppedGoingDown() ? "older" : "newer") + " tasks still to search.")
    @else
      @template.emptyState(
          title = search.resumeAfter().isPresent() ? "No older task matches" : "No task matches",
          text = (query.text() == null ? "" : TaskSearch.TEXT_LIMIT + " ") + "Succeeded and cancelled tasks are kept only as long as their kind's retention says.")
    @endif
    !{boolean stopped = search.stoppedAt().isPresent();}
    !{boolean down = search.stoppedGoingDown();}
    @template.pager(
        previous = search.resumeAfter().isEmpty() ? "" : page.link("/tasks", PageContext.withField(filters, "after", search.resumeAfter().getAsLong())),
        next = search.resumeBefore().isEmpty() ? "" : page.link("/tasks",
            PageContext.withField(PageContext.withField(filters, "more", down ? "1" : ""), "before", search.resumeBefore().getAsLong())),
        text = stopped ? "Searched " + (down ? "down" : "up") + " to task " + search.stoppedAt().getAsLong() : "",
        previousLabel = stopped && !down ? "Keep searching" : "Newer",
        nextLabel = down ? "Keep searching" : "Older")
  </section>
`)
