@import dev.cordon.console.operations.admin.BulkChange
@import dev.cordon.console.operations.admin.TaskAction
@import dev.cordon.console.operations.query.PayloadPreviews
@import dev.cordon.console.text.Formats
@import java.util.Map
@param PageContext page
@param BulkChange change
@param BulkChange.Preview preview
@param Map<String, String> filters
@param PayloadPreviews previews
!{long count = preview.count();}
!{boolean none = count == 0 && preview.complete();}
!{String verb = Formats.capitalize(Formats.label(change.action()));}
!{boolean irreversible = change.action() == TaskAction.CANCEL || change.action() == TaskAction.DELETE;}
@template.layout(page = page, title = verb + " tasks", section = "/tasks", content = @`
  <form class="card callout ${irreversible ? "bad" : "info"}" method="post" action="${page.link("/tasks/change")}">
    @template.hiddenFields(fields = page.hiddenFields())
    @template.hiddenFields(fields = filters)
    @template.hiddenFields(fields = Map.of("action", verb, "newest", Long.toString(change.newestId()), "count", preview.complete() ? Long.toString(count) : "", "back", page.returnPath()))
    <header>
      <div>
        <h2>@if(none)No task matches.@else${verb} ${change.describe(preview)}?@endif</h2>
        <p>${none ? change.action().describeScope() : change.action().effect()}</p>
      </div>
      <div class="row">
        @if(change.action() == TaskAction.POSTPONE)
          <label class="row">For <input name="delay" value="1h" size="7" required title="Such as 10m, 1h30m or 2d"></label>
        @endif
        <a class="button" href="${page.link(page.returnPath())}">Go back</a>
        @if(page.canChange() && !none)<button class="${irreversible ? "danger" : "primary"}">${verb} ${preview.complete() ? Formats.count(count, "task") : "them all"}</button>@endif
      </div>
    </header>
    @if(count > 0)@template.taskTable(page = page, tasks = preview.sample(), previews = previews)@endif
    @if(!preview.complete())
      <footer>There are too many tasks to count here: ${Formats.number(count)} of the oldest match. Tasks enqueued from now on are left alone.</footer>
    @elseif(count > preview.sample().size())
      <footer>And ${Formats.number(count - preview.sample().size())} more. Tasks enqueued from now on are left alone.</footer>
    @endif
  </form>
`)
