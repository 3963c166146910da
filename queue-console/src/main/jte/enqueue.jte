@import dev.cordon.KindStatus
@import java.util.List
@import java.util.Map
@param PageContext page
@param List<KindStatus> kinds
@param String error
!{Map<String, String> input = page.request.fields();}
@template.layout(page = page, title = "Enqueue", section = "/tasks", content = @`
  @if(!error.isEmpty())<p class="notice bad" role="alert">${error}</p>@endif
  <form class="card form" method="post" action="${page.link("/enqueue")}" autocomplete="off">
    @template.hiddenFields(fields = PageContext.withField(page.hiddenFields(), "back", page.returnPath("/tasks")))
    <label>Kind <input name="kind" value="${input.get("kind")}" list="kinds" required autocomplete="off"></label>
    <datalist id="kinds">@for(KindStatus kind : kinds)<option value="${kind.name()}"></option>@endfor</datalist>
    <label>Queue <input name="queue" value="${input.get("queue")}" placeholder="The kind's own"></label>
    <label>Priority <input name="priority" value="${input.get("priority")}" type="number" placeholder="0"></label>
    <label class="full-width">Payload, as JSON, or one a line
      <%-- A browser drops a leading line break, which would shift the line numbers. --%>
      <textarea name="payloads" rows="10" required spellcheck="false">${"\n" + input.getOrDefault("payloads", "")}</textarea>
    </label>
    <label>Delay <input name="delay" value="${input.get("delay")}" placeholder="None, or such as 10m"></label>
    <label>Unique key <input name="uniqueKey" value="${input.get("uniqueKey")}" placeholder="None"></label>
    <label>Flow key <input name="flowKey" value="${input.get("flowKey")}" placeholder="None"></label>
    <label>Open batch <input name="batch" value="${input.get("batch")}" placeholder="None"></label>
    <label>Arrays
      <select name="arrays">
        <option value="">A list, if it contains objects</option>
        <option value="each" selected="${"each".equals(input.get("arrays"))}">Each element is a payload</option>
        <option value="whole" selected="${"whole".equals(input.get("arrays"))}">The whole is one payload</option>
      </select>
    </label>
    <p class="full-width row space-between"><span class="muted">All of it is enqueued, or nothing.</span>@if(page.canChange())<button class="primary">Enqueue</button>@endif</p>
  </form>
`)
