@import dev.cordon.Death
@import dev.cordon.console.desk.Lineup
@import dev.cordon.console.desk.Words
@import java.util.List
@import java.util.Map
@param Page page
@param List<Death> deaths
@param long task
<table class="rows">
  <thead><tr><th>Death</th><th>Worker</th><th>Heap at last heartbeat</th><th>This task</th></tr></thead>
  <tbody>
    @for(Death death : deaths.subList(0, Math.min(10, deaths.size())))
      !{var held = Lineup.held(death, task).orElseThrow();}
      <tr>
        <td class="tight"><a href="${page.link("/deaths", Map.of("before", Long.toString(death.id() + 1)))}">@template.time(page = page, at = death.noticedAt())</a></td>
        <td>${Words.capital(Words.cause(death.cause()))}<small>${Words.line(death.host())}, pid ${death.pid()}</small></td>
        <td>@template.heap(used = death.heapUsed(), max = death.heapMax())</td>
        <td>
          @if(held.alone())<strong class="error">Alone</strong>@elseif(death.tasks().size() == 1)The only one@else One of ${death.tasks().size()}@endif
          <small>${Words.time(held.age())} or more into its run</small>
        </td>
      </tr>
    @endfor
  </tbody>
</table>
