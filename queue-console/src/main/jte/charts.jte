@import dev.cordon.Death
@import dev.cordon.Throughput
@import dev.cordon.Workload
@import dev.cordon.console.desk.Totals
@import dev.cordon.console.desk.Words
@import java.util.List
@param Page page
@param ThroughputChart throughput
@param BacklogChart backlog
@param List<Death> deaths
!{Chart bars = throughput.chart();}
!{int width = Chart.WIDTH / Chart.STEPS;}
!{String sum = Words.number(throughput.total().succeeded()) + " succeeded and " + Words.number(throughput.total().failed()) + " failed in " + Words.time(bars.span());}
!{String ready = Words.tasks(Totals.of(page.overview(), Workload::ready));}
<div class="pair">
  <section class="card">
    <header>
      <div><h2>Throughput</h2><p class="big">${Chart.brief(throughput.latestRate())} <span>tasks a second</span></p></div>
      <p class="legend"><span class="due">succeeded</span><span class="bad">failed</span>@if(!deaths.isEmpty())<span class="bad dashed">death</span>@endif</p>
    </header>
    @template.plot(chart = bars, deaths = deaths, label = sum, marks = @`
      @for(Throughput bar : throughput.bars())
        !{double x = bars.x(bar.start());}
        !{double good = bars.height(throughput.perSecond(bar.succeeded()));}
        !{double bad = bars.height(throughput.perSecond(bar.failed()));}
        <g class="${bar.start().plus(bars.step()).isAfter(page.now()) ? "unfinished" : null}">
          <title>${Words.stamp(bar.start())}: ${Words.number(bar.succeeded())} succeeded, ${Words.number(bar.failed())} failed</title>
          <rect class="hover" x="${x}" width="${width}" height="${Chart.HEIGHT}"/>
          <rect class="bar due" x="${x + 1.5}" y="${Chart.HEIGHT - good}" width="${width - 3}" height="${good}"/>
          <rect class="bar bad" x="${x + 1.5}" y="${Chart.HEIGHT - good - bad}" width="${width - 3}" height="${bad}"/>
        </g>
      @endfor
    `)
    <footer>@if(throughput.complete())${sum}, by the history that is kept@else Still counting: older bars are missing@endif</footer>
  </section>
  <section class="card">
    <header>
      <div><h2>Backlog</h2><p class="big">${ready} <span>ready</span></p></div>
    </header>
    @template.plot(chart = backlog.chart(), deaths = deaths, label = "Ready tasks over time; now " + ready, marks = @`
      <path class="area" d="${backlog.area()}"/>
      <path class="line" d="${backlog.line()}"/>
      @for(var step : backlog.bySteps().entrySet())
        <g>
          <title>${Words.stamp(step.getKey())}: ${Words.number(step.getValue())} ready</title>
          <rect class="hover" x="${bars.x(step.getKey())}" width="${width}" height="${Chart.HEIGHT}"/>
        </g>
      @endfor
    `)
    <footer>Sampled while this dashboard runs</footer>
  </section>
</div>
