@import dev.cordon.BatchStatus
@import dev.cordon.console.operations.query.BatchObstacle
@import dev.cordon.console.text.Formats
@import java.util.Map
@param PageContext page
@param PagedList<BatchStatus> batches
@param Map<String, BatchObstacle> obstacles
@template.layout(page = page, title = "Batches", section = "/batches", live = true, search = "Search by name", content = @`
  <section class="card" id="list-skip">
    @if(batches.items().isEmpty())
      @template.emptyList(page = page, noun = "batch", title = page.request.rawField("name").isPresent() ? "No batch has that name" : "No batches", text = "An application makes one with queue.enqueueBatch(batch, tasks).")
    @else
      <table class="rows">
        <thead><tr><th>Batch</th><th>State</th><th>Progress</th><th>Follow-up</th><th><span class="visually-hidden">Actions</span></th></tr></thead>
        <tbody>
          @for(BatchStatus batch : batches.items())
            !{String name = Formats.oneLine(batch.name(), 120);}
            !{boolean open = batch.endedAt().isEmpty();}
            !{long total = Math.max(1, batch.total());}
            !{BatchObstacle obstacle = obstacles.get(batch.name());}
            <tr id="${Navigation.rowId("batch", batch.name())}">
              <td class="main-cell">
                <a href="${page.link("/tasks", Map.of("batch", batch.name()))}">${name}</a>
                <small>${open ? "Created" : "Ended"} @template.time(page = page, at = batch.endedAt().orElse(batch.createdAt()))</small>
              </td>
              <td class="nowrap">@template.badge(word = Formats.batchState(batch))</td>
              <td class="full-row progress-cell">
                <svg viewBox="0 0 ${total} 1" preserveAspectRatio="none" aria-hidden="true">
                  <rect class="bar warning" height="1" width="${batch.total() - batch.unfinished() + batch.quarantined()}"/>
                  <rect class="bar neutral" height="1" width="${batch.total() - batch.unfinished()}"/>
                  <rect class="bar bad" height="1" width="${batch.succeeded() + batch.failed()}"/>
                  <rect class="bar good" height="1" width="${batch.succeeded()}"/>
                </svg>
                <small>${Formats.batchProgress(batch)}</small>
                @if(!batch.counts().isEmpty())<small>${Formats.batchCounts(batch)}</small>@endif
                @if(obstacle != null)
                  <div class="obstacle">
                    <a href="${page.taskLink(obstacle.taskId())}">Task ${obstacle.taskId()}</a> cannot start:
                    @template.waitReasons(page = page, reasons = obstacle.reasons())
                  </div>
                @endif
              </td>
              <td class="nowrap${batch.followUp().isEmpty() ? " zero" : ""}" data-label="Follow-up">
                @for(var task : batch.followUp().stream().toList())
                  <a href="${page.taskLink(task.id())}">#${task.id()}</a> @template.badge(word = Formats.label(task.state()))
                @else
                  –
                @endfor
              </td>
              <td>
                @if(page.canChange())
                  <div class="row end">
                    <a class="button small" href="${page.link(open ? "/batches/cancel" : "/batches/delete", Map.of("name", batch.name(), "back", page.currentPath(Navigation.rowId("batch", batch.name()))))}"
                       aria-label="${open ? "Cancel" : "Delete"}: ${name}">${open ? "Cancel…" : "Delete…"}</a>
                  </div>
                @endif
              </td>
            </tr>
          @endfor
        </tbody>
      </table>
    @endif
    @template.listPager(page = page, list = batches)
  </section>
`)
