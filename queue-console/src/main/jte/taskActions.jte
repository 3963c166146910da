@import dev.cordon.TaskState
@import dev.cordon.TaskStatus
@import dev.cordon.console.operations.admin.TaskAction
@import dev.cordon.console.text.Formats
@import java.util.Map
@param PageContext page
@param TaskStatus task
@param String row = ""
!{String id = Long.toString(task.id());}
@for(TaskAction action : TaskAction.values())
  !{String word = Formats.label(action);}
  @if(page.canChange() && action.appliesTo(task))
    @if(action == TaskAction.RELEASE || action == TaskAction.RETRY)
      <%-- A failed task always has the button, since the response says why it cannot be retried. --%>
      @if(task.state() != TaskState.DELAYED || page.wouldChange(action, task.id()))
        @template.postButton(page = page, to = "/tasks/change", fields = Map.of("action", word, "id", id),
            label = Formats.capitalize(word), subject = "task " + id, style = "primary", row = row)
      @endif
    @else
      !{String back = action == TaskAction.DELETE && page.request.path().equals("/tasks/" + id) ? "/tasks" : page.currentPath(row);}
      <%-- An ended task is not deleted if someone retries it before the confirmation. --%>
      !{String state = task.endedAt().isPresent() ? Formats.label(task.state()) : "";}
      <a class="button" href="${page.link("/tasks/confirm", Map.of("action", word, "id", id, "state", state, "back", back))}">${Formats.capitalize(word)}…</a>
    @endif
  @endif
@endfor
