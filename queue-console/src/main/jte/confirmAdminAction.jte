@import dev.cordon.console.text.Formats
@import java.util.Map
@param PageContext page
@param String section
@param String verb
@param String subject
@param String effect
@template.layout(page = page, title = "Are you sure?", section = section, content = @`
  <form class="card callout bad" method="post" action="${page.link(page.request.path())}">
    @template.hiddenFields(fields = page.hiddenFields())
    @template.hiddenFields(fields = Map.of("name", page.request.required("name"), "back", page.returnPath(section)))
    <header>
      <div><h2>${verb} ${subject} ${Formats.quoted(page.request.required("name"))}?</h2><p>${effect}</p></div>
      <div class="row">
        <a class="button" href="${page.link(page.returnPath(section))}">Go back</a>
        @if(page.canChange())<button class="danger">${verb} the ${subject}</button>@endif
      </div>
    </header>
  </form>
`)
