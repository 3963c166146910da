@import dev.cordon.Death
@import dev.cordon.console.desk.Lineup
@import dev.cordon.console.desk.Words
@import java.util.Optional
@param Page page
@param Lineup lineup
@param Previews previews
!{var columns = lineup.deaths().stream().sorted(java.util.Comparator.comparingLong(Death::id)).toList();}
<div class="scroll" tabindex="0" role="group" aria-label="Which task was in which death">
  <table class="lineup">
    <thead>
      <tr>
        <th>Task</th>
        @for(Death death : columns)<th class="cell"><a href="#death-${death.id()}" title="${Words.stamp(death.noticedAt())}">Death ${death.id()}</a></th>@endfor
      </tr>
    </thead>
    <tbody>
      @for(Lineup.Row row : lineup.rows().subList(0, Math.min(Previews.LINEUP, lineup.rows().size())))
        <tr class="${row.culprit() || lineup.prime().equals(Optional.of(row)) ? "bad" : "plain"}">
          <th scope="row" class="lead">
            <a href="${page.task(row.id())}"><span class="id">#${row.id()}</span> ${row.kind()}</a>
            @if(row.culprit())@template.badge(word = "culprit")@endif
            <code>${previews.text(row.id())}</code>
          </th>
          @for(Death death : columns)
            !{var held = Lineup.held(death, row.id());}
            <td class="cell">
              @if(held.isPresent())
                !{String how = held.get().alone() ? "held alone" : "held";}
                <span class="dot ${how}" role="img" aria-label="${how}" title="${how}, ${Words.time(held.get().age())} or more into its run"></span>
              @endif
            </td>
          @endfor
        </tr>
      @endfor
    </tbody>
  </table>
</div>
<footer class="row spread">
  <span>@if(lineup.rows().size() > Previews.LINEUP)And ${Words.count(lineup.rows().size() - Previews.LINEUP, "less likely task")}@endif</span>
  <span class="row plain"><span class="dot"></span> held at the death <span class="dot alone"></span> running alone</span>
</footer>
