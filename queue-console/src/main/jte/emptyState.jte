@param String title
@param String text
<div class="empty">
  @template.icon(path = "M12 3a9 9 0 100 18 9 9 0 000-18zM8.5 12h7")
  <strong>${title}</strong>
  <p>${text}</p>
</div>
