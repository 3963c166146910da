@import dev.cordon.console.text.Formats
@param long used
@param long max
<span class="heap"><meter value="${used}" max="${max}" low="${max * 0.7}" high="${max * 0.9}" optimum="0" aria-label="Heap in use"></meter>${Formats.heap(used, max)}</span>
