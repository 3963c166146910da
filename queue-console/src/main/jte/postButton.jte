@import java.util.Map
@param PageContext page
@param String to
@param Map<String, String> fields
@param String label
@param String subject
@param String style = "small"
@param String row = ""
@if(page.canChange())
  <form method="post" action="${page.link(to)}">
    @template.hiddenFields(fields = page.hiddenFields())
    @template.hiddenFields(fields = PageContext.withField(fields, "back", page.currentPath(row)))
    <button class="${style}" aria-label="${label}: ${subject}">${label}</button>
  </form>
@endif
