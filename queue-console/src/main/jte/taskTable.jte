@import dev.cordon.TaskKind
@import dev.cordon.TaskState
@import dev.cordon.TaskStatus
@import dev.cordon.console.desk.Words
@import java.util.List
@param Page page
@param List<TaskStatus> tasks
@param Previews previews
<table class="rows tasks">
  <thead>
    <tr><th>Task</th><th>State</th><th>Payload</th><th class="figure">Attempts</th><th class="figure">Size</th><th class="figure">When</th></tr>
  </thead>
  <tbody>
    @for(TaskStatus task : tasks)
      <tr>
        <td class="lead">
          <a class="cover" href="${page.task(task.id())}"><span class="id">#${task.id()}</span> ${task.kind()}</a>
          @if(!task.queue().equals(TaskKind.DEFAULT_QUEUE))<span class="muted">in ${task.queue()}</span>@endif
          @if(task.flowKey().isPresent())<small>key ${Words.line(task.flowKey().get(), 28)}</small>@endif
        </td>
        <td class="tight">
          @template.badge(word = Words.word(task.state()))
          @if(task.suspect() && task.state() != TaskState.QUARANTINED)@template.badge(word = "suspect")@endif
        </td>
        <td class="fill">
          <code>${previews.text(task.id())}</code>
          @if(task.lastError().isPresent() && task.state() != TaskState.SUCCEEDED)<small class="error">${Words.line(task.lastError().get(), 200)}</small>@endif
        </td>
        <td class="figure" data-label="Attempts">${task.attempts()}@if(task.interruptions() > 0)<small class="error">${task.interruptions()} interrupted</small>@endif</td>
        <td class="figure" data-label="Size">${Words.size(task.payloadBytes())}</td>
        <td class="figure muted">${Words.moment(task, page.now())}@if(task.worker().isPresent())<small>${Words.line(task.worker().get(), 40)}</small>@endif</td>
      </tr>
    @endfor
  </tbody>
</table>
