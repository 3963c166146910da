@import dev.cordon.TaskStatus
@import dev.cordon.console.operations.admin.ChangePlan
@import dev.cordon.console.operations.admin.TaskAction
@import dev.cordon.console.operations.query.PayloadPreviews
@import dev.cordon.console.text.Formats
@import java.util.List
@import java.util.Map
@param PageContext page
@param ChangePlan plan
@param Map<String, String> fields
@param String delay
@param String error
@param List<TaskStatus> sample
@param PayloadPreviews previews
!{long count = plan.count();}
!{String verb = Formats.capitalize(Formats.label(plan.action()));}
!{boolean irreversible = plan.action().isIrreversible();}
!{boolean postpone = plan.action() == TaskAction.POSTPONE;}
!{boolean single = fields.containsKey("id");}
@template.layout(page = page, title = verb + " tasks", section = "/tasks", content = @`
  @if(!error.isEmpty())<p class="notice bad" role="alert">${error}</p>@endif
  <form class="card callout ${irreversible ? "bad" : "info"}" method="post" action="${page.link("/tasks/change")}" autocomplete="off">
    @template.hiddenFields(fields = page.hiddenFields())
    @template.hiddenFields(fields = PageContext.withField(fields, "back", page.returnPath()))
    <header>
      <div>
        <h2>@if(count == 0)No task would change.@elseif(postpone && single)Postpone 1 task?@else${Formats.capitalize(plan.describe())}?@endif</h2>
        <p>${count == 0 ? TaskAction.describeScope(plan.change()) : TaskAction.effect(plan.change())}</p>
        @for(String note : plan.notes())<p>${note}</p>@endfor
        @if(postpone && !single)<p>If you change the time, the tasks are counted again first.</p>@endif
      </div>
      <div class="row">
        @if(postpone)
          <label class="row">For <input name="delay" value="${delay}" size="7" required title="Such as 10m, 1h30m or 2d"></label>
        @endif
        <a class="button" href="${page.link(page.returnPath())}">Go back</a>
        @if(page.canChange() && count > 0)
          <button class="${irreversible ? "danger" : "primary"}">${verb} ${Formats.count(count, "task")}</button>
        @elseif(page.canChange() && postpone)
          <button>${single ? "Postpone" : "Count again"}</button>
        @endif
      </div>
    </header>
    @if(!sample.isEmpty())@template.taskTable(page = page, tasks = sample, previews = previews)@endif
    @if(count > 0 && !single)
      <footer>@if(count > sample.size())And ${Formats.number(count - sample.size())} more. @endif Tasks that come to match after this count are left alone.</footer>
    @endif
  </form>
`)
