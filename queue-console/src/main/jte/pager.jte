<%-- The footer of a list. An empty address leaves its link out. --%>
@param String previous = ""
@param String next = ""
@param String text = ""
@param String previousLabel = "Previous"
@param String nextLabel = "Next"
@if(!previous.isEmpty() || !next.isEmpty() || !text.isEmpty())
  <footer class="row space-between pager">
    <span>${text}</span>
    <span class="row">
      @if(!previous.isEmpty())<a class="button small" rel="prev" href="${previous}">${previousLabel}</a>@endif
      @if(!next.isEmpty())<a class="button small" rel="next" href="${next}">${nextLabel}</a>@endif
    </span>
  </footer>
@endif
