@import dev.cordon.console.desk.Words
@param Page page
@param java.time.Instant at
<time datetime="${at.toString()}" title="${Words.stamp(at)}">${page.relative(at)}</time>
