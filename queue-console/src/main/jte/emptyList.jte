@import dev.cordon.console.text.Formats
@param PageContext page
@param String noun
@param String title
@param String text
@if(page.request.field("q").isPresent())
  @template.emptyState(title = "No " + noun + " matches " + Formats.quoted(page.request.field("q").get()), text = "Clear the search to see them all.")
@else
  @template.emptyState(title = title, text = text)
@endif
