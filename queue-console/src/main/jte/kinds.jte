@import dev.cordon.console.operations.kind.KindSummary
@import java.util.Map
@param PageContext page
@param PagedList<KindSummary> kinds
@template.layout(page = page, title = "Kinds", section = "/kinds", live = true, search = "Search by name, queue or state", content = @`
  <section class="card" id="list-skip">
    @if(kinds.items().isEmpty())
      @template.emptyList(page = page, noun = "kind", title = "No kinds yet", text = "A kind appears here with its first task or its first worker.")
    @else
      <table class="rows kinds">
        <thead>
          <tr>
            <th>Kind</th><th class="numeric">Workers</th><th class="numeric">Ready</th><th class="numeric">Running</th>
            <th class="numeric">Quarantined</th><th class="numeric">Failed</th><th><span class="visually-hidden">Actions</span></th>
          </tr>
        </thead>
        <tbody>
          @for(KindSummary kind : kinds.items())
            <tr id="${Navigation.rowId("kind", kind.name())}">
              <td class="main-cell full-row">
                <a href="${page.link("/kinds", Map.of("name", kind.name()))}">${kind.name()}</a>
                @for(String word : kind.labels())@template.badge(word = word)@endfor
              </td>
              <td class="numeric" data-label="Workers">${kind.workers()}</td>
              @template.kindCount(page = page, kind = kind.name(), state = "ready", count = kind.ready())
              @template.kindCount(page = page, kind = kind.name(), state = "running", count = kind.running())
              @template.kindCount(page = page, kind = kind.name(), state = "quarantined", count = kind.quarantined())
              @template.kindCount(page = page, kind = kind.name(), state = "failed", count = kind.failed())
              <td class="full-row"><div class="row end">@template.kindActions(page = page, kind = kind, row = Navigation.rowId("kind", kind.name()))</div></td>
            </tr>
          @endfor
        </tbody>
      </table>
    @endif
    @template.listPager(page = page, list = kinds)
  </section>
`)
