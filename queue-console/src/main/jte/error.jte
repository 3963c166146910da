@param PageContext page
@param String title
@param String message
@template.layout(page = page, title = title, content = @`
  <section class="card callout bad">
    <header><p role="alert">${message}</p><a class="button" href="${page.link(page.returnPath())}">Go back</a></header>
  </section>
`)
