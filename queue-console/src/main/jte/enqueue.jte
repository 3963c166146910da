@import dev.cordon.KindStatus
@import java.util.List
@import java.util.Map
@param Page page
@param List<KindStatus> kinds
@param String refusal
!{Map<String, String> typed = page.request.fields();}
@template.layout(page = page, title = "Enqueue", section = "/tasks", content = @`
  @if(!refusal.isEmpty())<p class="news bad" role="alert">${refusal}</p>@endif
  <form class="card form" method="post" action="${page.link("/enqueue")}">
    @template.hidden(fields = Page.with(page.hiddenFields(), "back", "/tasks"))
    <label>Kind <input name="kind" value="${typed.get("kind")}" list="kinds" required autocomplete="off"></label>
    <datalist id="kinds">@for(KindStatus kind : kinds)<option value="${kind.name()}"></option>@endfor</datalist>
    <label>Queue <input name="queue" value="${typed.get("queue")}" placeholder="The kind's own"></label>
    <label>Priority <input name="priority" value="${typed.get("priority")}" type="number" placeholder="0"></label>
    <label class="all">Payload, as JSON, or one a line
      <%-- A browser drops a line break that comes first, which would shift the numbers of the lines. --%>
      <textarea name="payloads" rows="10" required spellcheck="false">${"\n" + typed.getOrDefault("payloads", "")}</textarea>
    </label>
    <label>Delay <input name="delay" value="${typed.get("delay")}" placeholder="None, or such as 10m"></label>
    <label>Unique key <input name="uniqueKey" value="${typed.get("uniqueKey")}" placeholder="None"></label>
    <label>Flow key <input name="flowKey" value="${typed.get("flowKey")}" placeholder="None"></label>
    <label>Open batch <input name="batch" value="${typed.get("batch")}" placeholder="None"></label>
    <label>Arrays
      <select name="arrays">
        <option value="">A list, if it holds objects</option>
        <option value="each" selected="${"each".equals(typed.get("arrays"))}">Each element is a payload</option>
        <option value="whole" selected="${"whole".equals(typed.get("arrays"))}">The whole is one payload</option>
      </select>
    </label>
    <p class="all row spread"><span class="muted">All of it is enqueued, or nothing.</span>@if(page.canChange())<button class="primary">Enqueue</button>@endif</p>
  </form>
`)
