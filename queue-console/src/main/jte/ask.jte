@import dev.cordon.console.desk.Words
@import java.util.Map
@param Page page
@param String section
@param String verb
@param String subject
@param String effect
@template.layout(page = page, title = "Are you sure?", section = section, content = @`
  <form class="card case bad" method="post" action="${page.link(page.request.path())}">
    @template.hidden(fields = page.hiddenFields())
    @template.hidden(fields = Map.of("name", page.request.required("name"), "back", section))
    <header>
      <div><h2>${verb} ${subject} ${Words.quoted(page.request.required("name"))}?</h2><p>${effect}</p></div>
      <div class="row">
        <a class="button" href="${page.link(section)}">Go back</a>
        @if(page.canChange())<button class="danger">${verb} the ${subject}</button>@endif
      </div>
    </header>
  </form>
`)
