@import dev.cordon.TaskStatus
@import dev.cordon.WaitingFor
@import java.util.List
@import java.util.Map
@param PageContext page
@param TaskStatus task
@param String error
!{List<String> awaited = task.waitingFor().map(WaitingFor::signals).orElse(List.of());}
!{String name = page.request.rawField("name").orElse(awaited.size() == 1 ? awaited.get(0) : "");}
@template.layout(page = page, title = "Send a signal to task " + task.id(), section = "/tasks", content = @`
  @if(!error.isEmpty())<p class="notice bad" role="alert">${error}</p>@endif
  <form class="card form" method="post" action="${page.link("/tasks/signal")}">
    @template.hiddenFields(fields = page.hiddenFields())
    @template.hiddenFields(fields = Map.of("id", Long.toString(task.id()), "back", "/tasks/" + task.id()))
    <p class="full-width muted">
      <a href="${page.taskLink(task.id())}">#${task.id()} ${task.kind()}</a>
      @if(awaited.isEmpty())waits for no signal now.@else waits for ${String.join(" or ", awaited)}.@endif
    </p>
    <label class="full-width">Name <input name="name" value="${name}" list="signals" required autocomplete="off"></label>
    <datalist id="signals">@for(String each : awaited)<option value="${each}"></option>@endfor</datalist>
    <label class="full-width">Value, as JSON
      <%-- A browser drops a leading line break, which would shift the line numbers. --%>
      <textarea name="value" rows="6" spellcheck="false">${"\n" + page.request.rawField("value").orElse("")}</textarea>
    </label>
    <p class="full-width row space-between">
      <span class="muted">Plain words are sent as a string, and no value as {}.</span>
      @if(page.canChange())<button class="primary">Send</button>@endif
    </p>
  </form>
`)
