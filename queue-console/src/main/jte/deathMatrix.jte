@import dev.cordon.Death
@import dev.cordon.console.operations.query.DeathMatrix
@import dev.cordon.console.operations.query.PayloadPreviews
@import dev.cordon.console.text.Formats
@import java.util.Optional
@param PageContext page
@param DeathMatrix matrix
@param PayloadPreviews previews
!{var columns = matrix.deaths().stream().sorted(java.util.Comparator.comparingLong(Death::id)).toList();}
<div class="scroll" tabindex="0" role="group" aria-label="Which task was in which death">
  <table class="death-matrix">
    <thead>
      <tr>
        <th>Task</th>
        @for(Death death : columns)<th class="cell"><a href="#death-${death.id()}" title="${Formats.timestamp(death.noticedAt())}">Death ${death.id()}</a></th>@endfor
      </tr>
    </thead>
    <tbody>
      @for(DeathMatrix.Row row : matrix.rows().subList(0, Math.min(QueuePages.MATRIX_ROWS, matrix.rows().size())))
        <tr class="${row.culprit() || matrix.likelyKiller().map(DeathMatrix.Row::id).equals(Optional.of(row.id())) ? "bad" : "neutral"}">
          <th scope="row" class="main-cell">
            <a href="${page.taskLink(row.id())}"><span class="id">#${row.id()}</span> ${row.kind()}</a>
            @if(row.culprit())@template.badge(word = "culprit")@endif
            <code>${previews.text(row.id())}</code>
          </th>
          @for(Death death : columns)
            !{var entry = DeathMatrix.findTask(death, row.id());}
            <td class="cell">
              @if(entry.isPresent())
                !{String label = entry.get().alone() ? "running alone" : "claimed";}
                <span class="dot${entry.get().alone() ? " alone" : ""}" role="img" aria-label="${label}" title="${label}, ${Formats.duration(entry.get().age())} or more into its run"></span>
              @endif
            </td>
          @endfor
        </tr>
      @endfor
    </tbody>
  </table>
</div>
<footer class="row space-between">
  <span>@if(matrix.rows().size() > QueuePages.MATRIX_ROWS)And ${Formats.count(matrix.rows().size() - QueuePages.MATRIX_ROWS, "less likely task")}@endif</span>
  <span class="row neutral"><span class="dot"></span> claimed at the time of the death <span class="dot alone"></span> running alone</span>
</footer>
