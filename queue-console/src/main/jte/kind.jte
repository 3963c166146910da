@import dev.cordon.KindActivity
@import dev.cordon.KindStatus
@import dev.cordon.console.operations.kind.KindDetail
@import dev.cordon.console.operations.kind.KindSummary
@import dev.cordon.console.operations.kind.KindText
@import dev.cordon.console.text.Formats
@import java.time.Duration
@import java.util.List
@import java.util.Map
@param PageContext page
@param KindDetail detail
!{KindSummary kind = detail.kind();}
!{Duration window = detail.activity().window();}
@template.layout(page = page, title = kind.name(), section = "/kinds", live = true, heading = @`
  <span class="kind-name">${kind.name()}</span> @for(String word : kind.labels())@template.badge(word = word)@endfor
`, tools = @`
  <a class="button small" href="${page.link("/tasks", Map.of("kind", kind.name()))}">Tasks</a>
  @template.kindActions(page = page, kind = kind)
`, content = @`
  @if(kind.canBeReleased())
    <p class="notice bad">
      Its tasks may be killing their workers, so they start only alone.
      @for(var at : kind.status().flatMap(KindStatus::nextProbe).stream().toList())The next try is due @template.time(page = page, at = at).@endfor
      <a href="${page.link("/deaths")}">See the deaths</a>
    </p>
  @endif
  <div class="kind-columns">
    <section class="card" id="activity">
      <header>
        <h2>Runs in the last ${Formats.duration(window)}</h2>
        <nav class="segmented" aria-label="Window">
          @for(int minutes : List.of(1, 5, 60))
            <a href="${page.link("/kinds", Map.of("name", kind.name(), "window", minutes + "m"))}" aria-current="${window.equals(Duration.ofMinutes(minutes)) ? "true" : null}">${Formats.duration(Duration.ofMinutes(minutes))}</a>
          @endfor
        </nav>
      </header>
      <dl class="facts">
        @for(var fact : KindText.activity(detail.activity()).entrySet())<dt>${fact.getKey()}</dt><dd>${fact.getValue()}</dd>@endfor
      </dl>
      <footer>Workers report every ${Formats.duration(KindActivity.DELAY)}. One that dies loses what it has not reported.</footer>
    </section>
    <section class="card" id="settings">
      <header><h2>Settings</h2></header>
      @for(String note : KindText.settingsNote(kind).stream().toList())<p class="kind-note">${note}</p>@endfor
      @for(KindStatus status : kind.status().stream().toList())
        <dl class="facts">
          @for(KindStatus.Setting setting : KindStatus.Setting.values())
            <dt>${KindText.label(setting)}</dt>
            <dd>${KindText.value(status, setting)} @if(status.disagreements().contains(setting))<span class="badge warning">differs</span>@endif</dd>
          @endfor
        </dl>
      @endfor
    </section>
  </div>
  <section class="card" id="causes">
    <header><h2>Commonest errors</h2></header>
    @if(detail.errors().isEmpty())
      <p class="kind-note">None found.</p>
    @else
      <table class="rows">
        <tbody>
          @for(KindDetail.Cause cause : detail.errors())
            !{String state = Formats.label(cause.state());}
            <tr id="cause-${state}-${cause.key()}">
              <td class="full-row cause"><a href="${page.link("/errors", Map.of("kind", kind.name(), "state", state, "q", cause.key()))}"><code>${Formats.oneLine(cause.pattern(), 300)}</code></a></td>
              <td class="numeric nowrap">${Formats.number(cause.tasks())} ${state}</td>
            </tr>
          @endfor
        </tbody>
      </table>
    @endif
    <footer>${detail.errorScope()}</footer>
  </section>
`)
