@import dev.cordon.console.operations.admin.ChangePlan
@import dev.cordon.console.text.Formats
@param PageContext page
@param ChangePlan plan
@param String next
@template.layout(page = page, title = Formats.capitalize(Formats.label(plan.action())) + " tasks", section = "/tasks", content = @`
  <section class="card callout info">
    <header>
      <div><h2>Counted ${Formats.count(plan.count(), "task")} so far</h2><p>Nothing changes until all are counted and you confirm.</p></div>
      <div class="row"><a class="button" href="${page.link(page.returnPath())}">Stop</a><a class="button" href="${next}">Continue counting</a></div>
    </header>
    <p class="body"><progress aria-label="Counting"></progress></p>
  </section>
`)
