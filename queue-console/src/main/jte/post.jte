@import java.util.Map
@param Page page
@param String to
@param Map<String, String> fields
@param String label
@param String about
@param String look = "small"
@if(page.canChange())
  <form method="post" action="${page.link(to)}">
    @template.hidden(fields = page.hiddenFields())
    @template.hidden(fields = Page.with(fields, "back", page.here()))
    <button class="${look}" aria-label="${label}: ${about}">${label}</button>
  </form>
@endif
