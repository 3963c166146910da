@param String path
<svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path d="${path}"/></svg>
