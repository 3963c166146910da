@import dev.cordon.console.text.Formats
@param PageContext page
@param java.time.Instant at
<time datetime="${at.toString()}" title="${Formats.timestamp(at)}">${page.relative(at)}</time>
