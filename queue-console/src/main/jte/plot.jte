@import dev.cordon.Death
@import dev.cordon.console.text.Formats
@import dev.cordon.console.web.chart.ChartScale
@import java.util.List
@param ChartScale scale
@param List<Death> deaths
@param String label
@param gg.jte.Content marks
<div class="plot">
  <div class="y-axis" aria-hidden="true"><span>${ChartScale.abbreviate(scale.top())}</span><span>${ChartScale.abbreviate(scale.top() / 2)}</span><span>0</span></div>
  <svg viewBox="0 0 ${ChartScale.WIDTH} ${ChartScale.HEIGHT}" preserveAspectRatio="none" role="img" aria-label="${label}">
    <path class="grid" d="M0 0H${ChartScale.WIDTH}M0 ${ChartScale.HEIGHT / 2}H${ChartScale.WIDTH}M0 ${ChartScale.HEIGHT}H${ChartScale.WIDTH}"/>
    @for(Death death : deaths)<path class="death" d="M${scale.x(death.lastHeartbeat())} 0V${ChartScale.HEIGHT}"/>@endfor
    ${marks}
  </svg>
  <div class="x-axis" aria-hidden="true"><span>${Formats.duration(scale.span())} ago</span><span>${Formats.duration(scale.span().dividedBy(2))}</span><span>now</span></div>
</div>
