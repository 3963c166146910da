@import dev.cordon.console.web.chart.ChartScale
@param PageContext page
@param String title
@param String section = ""
@param boolean live = false
@param String search = ""
@param gg.jte.Content heading = null
@param gg.jte.Content tools = null
@param gg.jte.Content content
<!DOCTYPE html>
<html lang="en">
<head>
  <meta charset="utf-8">
  <meta name="viewport" content="width=device-width, initial-scale=1">
  <title>${title} · Cordon</title>
  <link rel="icon" href="${page.assetLink("icon.svg")}">
  <link rel="stylesheet" href="${page.assetLink("console.css")}">
  <link rel="stylesheet" href="${page.assetLink("task.css")}">
  <link rel="stylesheet" href="${page.assetLink("kind.css")}">
  <script src="${page.assetLink("console.js")}"></script>
</head>
<body>
<a class="skip-link" href="#main">Skip to the content</a>
<header class="sidebar">
  <a class="brand" href="${page.link("/")}"><img src="${page.assetLink("icon.svg")}" alt="" width="28" height="28">Cordon</a>
  <form class="search" role="search" action="${page.link("/tasks")}">
    <input type="search" name="q" id="search" placeholder="Text or #id" aria-label="Search tasks"><kbd aria-hidden="true">/</kbd>
  </form>
  <nav id="sections" aria-label="Sections" data-live>
    @for(var each : Navigation.SECTIONS)
      !{long count = page.overviewIfRead().map(overview -> Navigation.count(each, overview)).orElse(0L);}
      <a href="${page.link(each.path())}" aria-current="${each.path().equals(section) ? "page" : null}">
        @template.icon(path = each.icon())
        ${each.title()}
        @if(count > 0)<span class="count ${Styles.colorClass(each.title())}">${ChartScale.abbreviate(count)}</span>@endif
      </a>
    @endfor
  </nav>
  <div class="sidebar-footer">
    <p class="label" title="${page.settings.label()}">${page.settings.label()}</p>
    @if(!page.canChange())<span class="badge neutral">read-only</span>@endif
    <button type="button" id="theme" class="borderless" aria-label="Switch between light and dark" title="Light or dark" hidden>
      @template.icon(path = "M12 3.5a8.5 8.5 0 100 17 8.5 8.5 0 000-17zM12 3.5v17M12 8.5l4-3.5M12 13.5l7-6M12 18.5l8.3-7")
    </button>
  </div>
</header>
<main id="main" tabindex="-1">
  <div class="messages">
    @if(live)<p id="freshness" role="status" hidden></p>@endif
    @if(page.notice().isPresent())
      <div id="outcome">
        <p class="notice" role="status">${page.notice().get()}</p>
        <button type="button" class="borderless" aria-label="Dismiss" hidden>×</button>
      </div>
    @endif
  </div>
  <div class="page-header">
    <h1 id="heading" data-live>@if(heading == null)${title}@else${heading}@endif</h1>
    <div class="row" id="tools" data-live>${tools}</div>
    @if(live)<button type="button" id="live" class="live" title="Stop or start refreshing" hidden>Live</button>@endif
  </div>
  @if(!search.isEmpty())
    <form class="row filters page-search" action="${page.link(page.request.path())}">
      <input type="search" name="q" value="${page.request.field("q").orElse("")}" placeholder="${search}" aria-label="${search}">
      <button>Search</button>
    </form>
  @endif
  <div class="stack" id="content" data-live>${content}</div>
</main>
</body>
</html>
