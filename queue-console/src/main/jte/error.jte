@param Page page
@param String title
@param String message
@template.layout(page = page, title = title, content = @`
  <section class="card case bad">
    <header><p role="alert">${message}</p><a class="button" href="${page.link(page.back())}">Go on</a></header>
  </section>
`)
