@import dev.cordon.console.operations.admin.TaskAction
@import dev.cordon.console.text.Formats
@import java.util.Map
@param PageContext page
@param TaskAction action
@param long changed
@param long count
@param Map<String, String> fields
@template.layout(page = page, title = Formats.capitalize(Formats.label(action)) + " tasks", section = "/tasks", content = @`
  <form class="card callout info" id="auto-continue" method="post" action="${page.link("/tasks/change")}">
    @template.hiddenFields(fields = page.hiddenFields())
    @template.hiddenFields(fields = PageContext.withField(fields, "back", page.returnPath()))
    <header>
      <div><h2>${action.pastTense()} ${Formats.count(changed, "task")} so far</h2><p>Leaving this page stops it. What is done stays done.</p></div>
      <div class="row"><a class="button" href="${page.link(page.returnPath())}">Stop</a><button class="primary">Continue</button></div>
    </header>
    <p class="body"><progress value="${count == 0 ? null : Long.toString(changed)}" max="${Math.max(1, count)}" aria-label="Progress"></progress></p>
  </form>
`)
