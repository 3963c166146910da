@import dev.cordon.Death
@import dev.cordon.console.desk.Words
@import java.util.List
@param Chart chart
@param List<Death> deaths
@param String label
@param gg.jte.Content marks
<div class="plot">
  <div class="scale" aria-hidden="true"><span>${Chart.brief(chart.top())}</span><span>${Chart.brief(chart.top() / 2)}</span><span>0</span></div>
  <svg viewBox="0 0 ${Chart.WIDTH} ${Chart.HEIGHT}" preserveAspectRatio="none" role="img" aria-label="${label}">
    <path class="grid" d="M0 0H${Chart.WIDTH}M0 ${Chart.HEIGHT / 2}H${Chart.WIDTH}M0 ${Chart.HEIGHT}H${Chart.WIDTH}"/>
    @for(Death death : deaths)<path class="death" d="M${chart.x(death.lastHeartbeat())} 0V${Chart.HEIGHT}"/>@endfor
    ${marks}
  </svg>
  <div class="times" aria-hidden="true"><span>${Words.time(chart.span())} ago</span><span>${Words.time(chart.span().dividedBy(2))}</span><span>now</span></div>
</div>
