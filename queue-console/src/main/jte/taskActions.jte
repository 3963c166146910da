@import dev.cordon.TaskStatus
@import dev.cordon.console.operations.admin.TaskAction
@import dev.cordon.console.text.Formats
@import java.util.Map
@param PageContext page
@param TaskStatus task
!{String id = Long.toString(task.id());}
@for(TaskAction action : TaskAction.values())
  !{String word = Formats.label(action);}
  @if(page.canChange() && action.appliesTo(task))
    @if(action == TaskAction.RELEASE || action == TaskAction.RETRY)
      @template.postButton(page = page, to = "/tasks/change", fields = Map.of("action", word, "id", id, "newest", id),
          label = Formats.capitalize(word), subject = "task " + id, style = "primary")
    @else
      !{String back = action == TaskAction.DELETE && page.currentPath().startsWith("/tasks/") ? "/tasks" : page.currentPath();}
      <a class="button" href="${page.link("/tasks/confirm", Map.of("action", word, "id", id, "back", back))}">${Formats.capitalize(word)}…</a>
    @endif
  @endif
@endfor
