@import dev.cordon.ScheduleStatus
@import dev.cordon.console.desk.Words
@import java.util.Map
@param Page page
@param ScheduleStatus schedule
@template.layout(page = page, title = "Remove a schedule", section = "/schedules", content = @`
  <form class="card case bad" method="post" action="${page.link("/schedules/remove")}">
    @template.hidden(fields = page.hiddenFields())
    @template.hidden(fields = Map.of("name", schedule.name(), "back", "/schedules"))
    <header>
      <div><h2>Remove schedule ${Words.quoted(schedule.name())}?</h2><p>Its unfinished tick is cancelled.</p></div>
      <div class="row">
        <a class="button" href="${page.link("/schedules")}">Go back</a>
        @if(page.canChange())<button class="danger">Remove</button>@endif
      </div>
    </header>
  </form>
`)
