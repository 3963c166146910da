@import dev.cordon.console.desk.Action
@import dev.cordon.console.desk.Words
@import java.util.Map
@param Page page
@param Action action
@param long changed
@param long count
@param Map<String, String> fields
@template.layout(page = page, title = Words.capital(Words.word(action)) + " tasks", section = "/tasks", content = @`
  <form class="card case due" id="go-on" method="post" action="${page.link("/tasks/change")}">
    @template.hidden(fields = page.hiddenFields())
    @template.hidden(fields = Page.with(fields, "back", page.back()))
    <header>
      <div><h2>${action.done()} ${Words.count(changed, "task")} so far</h2><p>Leaving this page stops it. What is done stays done.</p></div>
      <div class="row"><a class="button" href="${page.link(page.back())}">Stop</a><button class="primary">Go on</button></div>
    </header>
    <p class="body"><progress value="${count == 0 ? null : Long.toString(changed)}" max="${Math.max(1, count)}" aria-label="Progress"></progress></p>
  </form>
`)
