@import dev.cordon.console.operations.admin.BulkChange
@import dev.cordon.console.text.Formats
@import java.util.Map
@param PageContext page
@param BulkChange change
@param Map<String, String> fields
@param boolean continuing
!{var action = change.plan().action();}
@template.layout(page = page, title = Formats.capitalize(Formats.label(action)) + " tasks", section = "/tasks", content = @`
  <form class="card callout info" id="${continuing ? "auto-continue" : null}" method="post" action="${page.link("/tasks/change")}">
    @template.hiddenFields(fields = page.hiddenFields())
    @template.hiddenFields(fields = PageContext.withField(fields, "back", page.returnPath()))
    <header>
      <div><h2>${action.pastTense()} ${Formats.count(change.changed(), "task")} so far</h2><p>Leaving this page stops it. What is done stays done.</p></div>
      <div class="row"><a class="button" href="${page.link(page.returnPath())}">Stop</a><button class="primary">Continue</button></div>
    </header>
    <p class="body"><progress value="${change.changed()}" max="${change.plan().count()}" aria-label="Progress"></progress></p>
  </form>
`)
