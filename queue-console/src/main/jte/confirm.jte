@import dev.cordon.console.desk.Action
@import dev.cordon.console.desk.BulkChange
@import dev.cordon.console.desk.Words
@import java.util.Map
@param Page page
@param BulkChange change
@param BulkChange.Preview preview
@param Map<String, String> filters
@param Previews previews
!{long count = preview.count();}
!{boolean none = count == 0 && preview.complete();}
!{String verb = Words.capital(Words.word(change.action()));}
!{boolean lasting = change.action() == Action.CANCEL || change.action() == Action.DELETE;}
@template.layout(page = page, title = verb + " tasks", section = "/tasks", content = @`
  <form class="card case ${lasting ? "bad" : "due"}" method="post" action="${page.link("/tasks/change")}">
    @template.hidden(fields = page.hiddenFields())
    @template.hidden(fields = filters)
    @template.hidden(fields = Map.of("action", verb, "newest", Long.toString(change.newest()), "count", preview.complete() ? Long.toString(count) : "", "back", page.back()))
    <header>
      <div>
        <h2>@if(none)No task matches.@else${verb} ${change.describe(preview)}?@endif</h2>
        <p>${none ? change.action().scope() : change.action().effect()}</p>
      </div>
      <div class="row">
        @if(change.action() == Action.POSTPONE)
          <label class="row">For <input name="delay" value="1h" size="7" required title="Such as 10m, 1h30m or 2d"></label>
        @endif
        <a class="button" href="${page.link(page.back())}">Go back</a>
        @if(page.canChange() && !none)<button class="${lasting ? "danger" : "primary"}">${verb} ${preview.complete() ? Words.count(count, "task") : "them all"}</button>@endif
      </div>
    </header>
    @if(count > 0)@template.taskTable(page = page, tasks = preview.first(), previews = previews)@endif
    @if(!preview.complete())
      <footer>There are too many tasks to count here: ${Words.number(count)} of the oldest match. Tasks enqueued from now on are left alone.</footer>
    @elseif(count > preview.first().size())
      <footer>And ${Words.number(count - preview.first().size())} more. Tasks enqueued from now on are left alone.</footer>
    @endif
  </form>
`)
