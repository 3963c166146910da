@import dev.cordon.Death
@import dev.cordon.console.operations.query.DeathMatrix
@import dev.cordon.console.text.Formats
@import java.util.List
@import java.util.Map
@param PageContext page
@param List<Death> deaths
@param long task
<table class="rows">
  <thead><tr><th>Death</th><th>Worker</th><th>Heap at last heartbeat</th><th>This task</th></tr></thead>
  <tbody>
    @for(Death death : deaths.subList(0, Math.min(10, deaths.size())))
      !{var entry = DeathMatrix.findTask(death, task).orElseThrow();}
      <tr>
        <td class="nowrap"><a href="${page.link("/deaths", Map.of("id", Long.toString(death.id())))}#death-${death.id()}">@template.time(page = page, at = death.noticedAt())</a></td>
        <td>${Formats.capitalize(Formats.deathCause(death.cause()))}<small>${Formats.oneLine(death.host())}, pid ${death.pid()}</small></td>
        <td>@template.heap(used = death.heapUsed(), max = death.heapMax())</td>
        <td>
          @if(entry.alone())<strong class="error">Alone, as a suspect</strong>@elseif(death.tasks().size() == 1)The only one@else One of ${death.tasks().size()}@endif
          <small>@if(entry.age().isZero())Soon after it started@else${Formats.duration(entry.age())} or more into its run@endif</small>
        </td>
      </tr>
    @endfor
  </tbody>
</table>
