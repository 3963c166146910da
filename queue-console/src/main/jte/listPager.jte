@param PageContext page
@param PagedList<?> list
@param String note = ""
@param String previousLabel = "Previous"
@param String nextLabel = "Next"
@if(list.shown().total() > 0)
  @template.pager(previous = list.link(page, list.shown().previous()), next = list.link(page, list.shown().next()),
      text = list.shown().range() + note, previousLabel = previousLabel, nextLabel = nextLabel)
@endif
