@import dev.cordon.ErrorGroup
@import dev.cordon.TaskState
@import dev.cordon.Workload
@import dev.cordon.console.operations.kind.ErrorQuery
@import dev.cordon.console.operations.query.WorkloadSummary
@import dev.cordon.console.text.Formats
@import java.util.Map
@import java.util.Objects
@param PageContext page
@param ErrorQuery query
@param String summary
@param PagedList<ErrorGroup> groups
!{String search = page.request.field("q").orElse("");}
!{var filters = Map.of("state", Formats.label(query.state()), "kind", Objects.toString(query.kind(), ""), "queue", Objects.toString(query.queue(), ""));}
!{String verb = Formats.capitalize(Formats.label(query.action()));}
@template.layout(page = page, title = "Errors", section = "/errors", content = @`
  <nav class="tabs" aria-label="States">
    @for(TaskState state : ErrorQuery.STATES)
      <a href="${page.link("/errors", PageContext.withField(filters, "state", Formats.label(state)))}" aria-current="${state == query.state() ? "true" : null}">${Formats.capitalize(Formats.label(state))}</a>
    @endfor
  </nav>
  <form class="row filters" action="${page.link("/errors")}">
    <input type="hidden" name="state" value="${Formats.label(query.state())}">
    <input type="search" name="q" value="${search}" placeholder="Part of a cause, or its key" aria-label="Search causes">
    <select name="kind" aria-label="Kind">
      <option value="">Any kind</option>
      @for(String name : WorkloadSummary.names(page.overview(), Workload::kind, query.kind()))<option selected="${name.equals(query.kind())}">${name}</option>@endfor
    </select>
    <select name="queue" aria-label="Queue">
      <option value="">Any queue</option>
      @for(String name : WorkloadSummary.names(page.overview(), Workload::queue, query.queue()))<option selected="${name.equals(query.queue())}">${name}</option>@endfor
    </select>
    <button>Search</button>
  </form>
  <section class="card" id="list-skip">
    <header hidden="${groups.items().isEmpty() && search.isEmpty()}"><p id="summary">${summary}</p></header>
    @if(groups.items().isEmpty() && search.isEmpty())
      @template.emptyState(title = "No errors found", text = summary)
    @elseif(groups.items().isEmpty())
      @template.emptyState(title = "No cause matches", text = "The search reads each cause, its key and its newest message. The list of tasks can search all messages.")
    @else
      <table class="rows">
        <thead><tr><th class="numeric">Tasks</th><th>Cause</th><th><span class="visually-hidden">Actions</span></th></tr></thead>
        <tbody>
          @for(ErrorGroup group : groups.items())
            <tr id="cause-${group.key()}">
              <td class="numeric" data-label="Tasks"><strong>${Formats.number(group.size())}</strong></td>
              <td class="full-row cause">
                <code>${Formats.oneLine(group.pattern(), 300)}</code>
                <small>Newest: <a href="${page.taskLink(group.example().taskId())}">#${group.example().taskId()}</a> ${Formats.oneLine(group.example().message(), 300)}</small>
                <small>
                  Key ${group.key()}, in
                  @for(String kind : group.kinds().stream().limit(5).toList())<a href="${page.link("/kinds", Map.of("name", kind))}">${kind}</a> @endfor
                  @if(group.kinds().size() > 5)and ${Formats.count(group.kinds().size() - 5, "more kind")}@endif
                </small>
              </td>
              <td class="full-row">
                @if(page.canChange())
                  <div class="row end"><a class="button small nowrap" href="${page.link("/errors/confirm", PageContext.withField(PageContext.withField(filters, "cause", group.key()), "back", page.currentPath("cause-" + group.key())))}" aria-label="${verb}: cause ${group.key()}">${verb} ${Formats.number(group.size())}…</a></div>
                @endif
              </td>
            </tr>
          @endfor
        </tbody>
      </table>
    @endif
    @template.listPager(page = page, list = groups)
  </section>
`)
