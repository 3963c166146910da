@import dev.cordon.console.operations.query.ShownValue
@import dev.cordon.console.text.Formats
@param long id
@param String what
@param ShownValue value
<section class="card" id="${what}">
  <header><h2>${Formats.capitalize(what)}</h2><span class="muted">${Formats.size(value.bytes())}</span></header>
  <pre class="payload" tabindex="0">${value.text()}</pre>
  @if(value.isTruncated())
    <footer>The first ${Formats.size(value.start().size())}. For all of it: <code>cordon task ${id} --${what}</code></footer>
  @endif
</section>
