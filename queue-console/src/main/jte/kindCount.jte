@import dev.cordon.Tally
@import dev.cordon.console.text.Formats
@import java.util.Map
@param PageContext page
@param String kind
@param String state
@param Tally count
<td class="numeric${count.tasks() == 0 ? " zero" : ""}" data-label="${Formats.capitalize(state)}">
  @if(count.tasks() == 0)0@else<a class="${Styles.colorClass(state)}" href="${page.link("/tasks", Map.of("kind", kind, "state", state))}">${Formats.taskCount(count)}</a>@endif
</td>
