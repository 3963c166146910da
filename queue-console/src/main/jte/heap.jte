@import dev.cordon.console.desk.Words
@param long used
@param long max
<span class="heap"><meter value="${used}" max="${max}" low="${max * 0.7}" high="${max * 0.9}" optimum="0" aria-label="Heap in use"></meter>${Words.heap(used, max)}</span>
