@import dev.cordon.Death
@import dev.cordon.Throughput
@import dev.cordon.Workload
@import dev.cordon.console.operations.query.WorkloadSummary
@import dev.cordon.console.text.Formats
@import dev.cordon.console.web.chart.BacklogChart
@import dev.cordon.console.web.chart.ChartScale
@import dev.cordon.console.web.chart.ThroughputChart
@import java.util.List
@param PageContext page
@param ThroughputChart throughput
@param BacklogChart backlog
@param List<Death> deaths
!{ChartScale scale = throughput.scale();}
!{int width = ChartScale.WIDTH / ChartScale.STEPS;}
!{String sum = Formats.number(throughput.total().succeeded()) + " succeeded and " + Formats.number(throughput.total().failed()) + " failed in " + Formats.duration(scale.span());}
!{String ready = Formats.taskCount(WorkloadSummary.total(page.overview(), Workload::ready));}
<div class="charts">
  <section class="card">
    <header>
      <div><h2>Throughput</h2><p class="headline">${ChartScale.abbreviate(throughput.latestRate())} <span>tasks a second</span></p></div>
      <p class="legend"><span class="info">succeeded</span><span class="bad">failed</span>@if(!deaths.isEmpty())<span class="bad dashed">death</span>@endif</p>
    </header>
    @template.plot(scale = scale, deaths = deaths, label = sum, marks = @`
      @for(Throughput bar : throughput.bars())
        !{double x = scale.x(bar.start());}
        !{double good = scale.height(throughput.perSecond(bar.succeeded()));}
        !{double bad = scale.height(throughput.perSecond(bar.failed()));}
        <g class="${bar.start().plus(scale.step()).isAfter(page.now()) ? "unfinished" : null}">
          <title>${Formats.timestamp(bar.start())}: ${Formats.number(bar.succeeded())} succeeded, ${Formats.number(bar.failed())} failed</title>
          <rect class="hover" x="${x}" width="${width}" height="${ChartScale.HEIGHT}"/>
          <rect class="bar info" x="${x + 1.5}" y="${ChartScale.HEIGHT - good}" width="${width - 3}" height="${good}"/>
          <rect class="bar bad" x="${x + 1.5}" y="${ChartScale.HEIGHT - good - bad}" width="${width - 3}" height="${bad}"/>
        </g>
      @endfor
    `)
    <footer>@if(throughput.complete())${sum}, by the history that is kept or, for kinds with none, by workers' reports@else Still counting: older bars are missing@endif</footer>
  </section>
  <section class="card">
    <header>
      <div><h2>Backlog</h2><p class="headline">${ready} <span>ready</span></p></div>
    </header>
    @template.plot(scale = backlog.scale(), deaths = deaths, label = "Ready tasks over time; now " + ready, marks = @`
      <path class="area" d="${backlog.area()}"/>
      <path class="line" d="${backlog.line()}"/>
      @for(var step : backlog.bySteps().entrySet())
        <g>
          <title>${Formats.timestamp(step.getKey())}: ${Formats.number(step.getValue())} ready</title>
          <rect class="hover" x="${scale.x(step.getKey())}" width="${width}" height="${ChartScale.HEIGHT}"/>
        </g>
      @endfor
    `)
    <footer>Sampled while this dashboard runs</footer>
  </section>
</div>
