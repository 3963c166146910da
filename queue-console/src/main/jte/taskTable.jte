@import dev.cordon.TaskKind
@import dev.cordon.TaskState
@import dev.cordon.TaskStatus
@import dev.cordon.console.operations.query.PayloadPreviews
@import dev.cordon.console.operations.query.TaskWaits
@import dev.cordon.console.text.Formats
@import java.util.List
@param PageContext page
@param List<TaskStatus> tasks
@param PayloadPreviews previews
@param TaskWaits waits = dev.cordon.console.operations.query.TaskWaits.NONE
<table class="rows tasks">
  <thead>
    <tr><th>Task</th><th>State</th><th>Payload</th><th class="numeric">Attempts</th><th class="numeric">Size</th><th class="numeric">When</th></tr>
  </thead>
  <tbody>
    @for(TaskStatus task : tasks)
      <tr id="task-${task.id()}">
        <td class="main-cell">
          <a class="row-link" href="${page.taskLink(task.id())}"><span class="id">#${task.id()}</span> ${task.kind()}</a>
          @if(!task.queue().equals(TaskKind.DEFAULT_QUEUE))<span class="muted">in ${task.queue()}</span>@endif
          @if(task.flowKey().isPresent())<small>key ${Formats.oneLine(task.flowKey().get(), 28)}</small>@endif
        </td>
        <td class="nowrap">
          @template.badge(word = Formats.label(task.state()))
          @if(task.suspect() && task.state() != TaskState.QUARANTINED)@template.badge(word = "suspect")@endif
          @for(var reason : waits.notable(task.id()))
            <small class="waits-for">
              @if(reason.subject().isPresent())
                <a href="${TaskPages.link(page, reason.subject().get())}" title="${reason.message()}">${TaskWaits.brief(reason)}</a>
              @else
                ${TaskWaits.brief(reason)}
              @endif
            </small>
          @endfor
        </td>
        <td class="truncated">
          <code>${previews.text(task.id())}</code>
          @if(task.lastError().isPresent() && task.state() != TaskState.SUCCEEDED)<small class="error">${Formats.oneLine(task.lastError().get(), 200)}</small>@endif
        </td>
        <td class="numeric" data-label="Attempts">${task.attempts()}@if(task.interruptions() > 0)<small class="error">${task.interruptions()} interrupted</small>@endif</td>
        <td class="numeric" data-label="Size">${Formats.size(task.payloadBytes())}</td>
        <td class="numeric muted">${Formats.stateTime(task, page.now())}@if(task.worker().isPresent())<small>${Formats.oneLine(task.worker().get(), 40)}</small>@endif</td>
      </tr>
    @endfor
  </tbody>
</table>
