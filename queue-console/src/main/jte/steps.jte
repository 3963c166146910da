@import dev.cordon.StepStatus
@import dev.cordon.TaskChange
@import dev.cordon.TaskStatus
@import dev.cordon.console.operations.query.ShownValue
@import dev.cordon.console.operations.query.TaskWork
@import dev.cordon.console.text.Formats
@import java.util.List
@import java.util.Map
@import java.util.Optional
@param PageContext page
@param TaskStatus task
@param List<StepStatus> steps
@param Optional<ShownValue> value
!{String path = "/tasks/" + task.id();}
<section class="card" id="steps">
  <header><h2>Steps</h2></header>
  <ol class="timeline steps">
    @for(int number = 1; number <= steps.size(); number++)
      !{StepStatus step = steps.get(number - 1);}
      !{String name = Formats.oneLine(step.name());}
      !{boolean chosen = value.isPresent() && page.request.required("step").equals(step.name());}
      <li id="step-${number}" class="${TaskPages.colorClass(step)}">
        <div class="row space-between">
          <span><strong>${name}</strong> <span class="badge">${Formats.label(step.state())}</span></span>
          @template.time(page = page, at = step.startedAt())
        </div>
        <p>${TaskWork.describe(step)}</p>
        <p class="step-links">
          @if(chosen)
            <a href="${page.link(path)}#step-${number}">Hide value</a>
          @elseif(TaskWork.hasValue(step))
            <a href="${page.link(path, Map.of("step", step.name()))}#step-${number}" aria-label="Show value: ${name}">Show value</a>
          @endif
          @if(page.canChange() && new TaskChange.RetryFrom(step.name()).states().contains(task.state()))
            <a href="${page.link("/tasks/confirm", Map.of("action", "retry-from", "step", step.name(), "id", Long.toString(task.id()), "back", path))}"
               aria-label="Retry from here: ${name}">Retry from here…</a>
          @endif
        </p>
        @if(chosen)
          <pre tabindex="0">${value.get().text()}</pre>
          @if(value.get().isTruncated())
            <small>The first ${Formats.size(value.get().start().size())}. For all of it: <code>cordon task ${task.id()} --step NAME</code></small>
          @endif
        @endif
      </li>
    @endfor
  </ol>
</section>
