@import dev.cordon.TaskStatus
@import dev.cordon.console.desk.Action
@import dev.cordon.console.desk.Words
@import java.util.Map
@param Page page
@param TaskStatus task
!{String id = Long.toString(task.id());}
@for(Action action : Action.values())
  !{String word = Words.word(action);}
  @if(page.canChange() && action.appliesTo(task))
    @if(action == Action.RELEASE || action == Action.RETRY)
      @template.post(page = page, to = "/tasks/change", fields = Map.of("action", word, "id", id, "newest", id),
          label = Words.capital(word), about = "task " + id, look = "primary")
    @else
      !{String back = action == Action.DELETE && page.here().startsWith("/tasks/") ? "/tasks" : page.here();}
      <a class="button" href="${page.link("/tasks/confirm", Map.of("action", word, "id", id, "back", back))}">${Words.capital(word)}…</a>
    @endif
  @endif
@endfor
