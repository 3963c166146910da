@import dev.cordon.ScheduleStatus
@import dev.cordon.TaskState
@import dev.cordon.console.operations.query.CronPreview
@import dev.cordon.console.text.Formats
@import java.util.List
@import java.util.Map
@param PageContext page
@param PagedList<ScheduleStatus> schedules
@param Map<Long, TaskState> ticks
@param Map<String, Long> failedTicks
@param List<java.time.ZonedDateTime> times
@param String error
@template.layout(page = page, title = "Schedules", section = "/schedules", live = true, search = "Search by name, kind or queue", content = @`
  <details class="card" id="cron" open="${page.request.field("cron").isPresent()}">
    <summary>Try a cron expression</summary>
    <form class="row filters body" action="${page.link("/schedules")}">
      @if(page.request.field("q").isPresent())<input type="hidden" name="q" value="${page.request.field("q").get()}">@endif
      <input name="cron" value="${page.request.field("cron").orElse("")}" placeholder="30 2 * * MON-FRI" aria-label="Cron expression" required>
      <input name="zone" value="${page.request.field("zone").orElse("UTC")}" aria-label="Time zone">
      <button>Preview</button>
    </form>
    @if(!error.isEmpty())<p class="body error" role="alert">${error}</p>@endif
    @if(!times.isEmpty())
      <dl class="facts">
        @for(var time : times)<dt>${page.relative(time.toInstant())}</dt><dd><code>${CronPreview.formatLocal(time)}</code></dd>@endfor
      </dl>
    @endif
  </details>
  <section class="card" id="list-skip">
    @if(schedules.items().isEmpty())
      @template.emptyList(page = page, noun = "schedule", title = "No schedules", text = "An application declares one with queue.schedule(name, schedule, task).")
    @else
      <table class="rows">
        <thead><tr><th>Schedule</th><th>Timing</th><th>Last</th><th>Next</th><th><span class="visually-hidden">Actions</span></th></tr></thead>
        <tbody>
          @for(ScheduleStatus schedule : schedules.items())
            !{String name = Formats.oneLine(schedule.name(), 120);}
            !{TaskState tick = ticks.get(schedule.tick().orElse(0));}
            !{String row = Navigation.rowId("schedule", schedule.name());}
            <tr id="${row}">
              <td class="main-cell full-row"><a href="${page.link("/tasks", Map.of("schedule", schedule.name()))}">${name}</a><small>${schedule.kind()} in ${schedule.queue()}</small></td>
              <td class="full-row"><code>${Formats.timing(schedule.schedule())}</code></td>
              <td class="muted nowrap" data-label="Last">@if(schedule.lastFireTime().isPresent())@template.time(page = page, at = schedule.lastFireTime().get())@else never@endif
                @if(failedTicks.containsKey(schedule.name()))<small><a class="error" href="${page.taskLink(failedTicks.get(schedule.name()))}">Tick #${failedTicks.get(schedule.name())} failed</a></small>@endif
              </td>
              <td class="nowrap" data-label="Next">
                @if(schedule.paused())
                  @template.badge(word = "paused")
                @elseif(schedule.orphaned())
                  @template.badge(word = "orphaned")
                @elseif(tick == null && schedule.nextFireTime().isPresent())
                  @template.time(page = page, at = schedule.nextFireTime().get())
                @endif
                @if(tick != null)after <a href="${page.taskLink(schedule.tick().getAsLong())}">#${schedule.tick().getAsLong()}</a> @template.badge(word = Formats.label(tick))@endif
              </td>
              <td class="full-row">
                <div class="row end">
                  @template.postButton(page = page, to = "/schedules/trigger", fields = Map.of("name", schedule.name()), label = "Run now", subject = name, row = row)
                  @template.pauseButton(page = page, what = "schedule", name = schedule.name(), paused = schedule.paused(), row = row)
                  @if(page.canChange())
                    <a class="button small" href="${page.link("/schedules/delete", Map.of("name", schedule.name(), "back", page.currentPath()))}" aria-label="Delete: ${name}">Delete…</a>
                  @endif
                </div>
              </td>
            </tr>
          @endfor
        </tbody>
      </table>
    @endif
    @template.listPager(page = page, list = schedules)
  </section>
`)
