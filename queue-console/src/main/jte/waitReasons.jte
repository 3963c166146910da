@import dev.cordon.WaitReason
@import dev.cordon.console.text.Formats
@import java.util.List
@param PageContext page
@param List<WaitReason> reasons
<ul class="wait-reasons">
  @for(WaitReason reason : reasons)
    <li>
      ${Formats.oneLine(reason.message())}
      @if(reason.until().isPresent())
        <span class="muted" title="${Formats.timestamp(reason.until().get())}">${reason.type() == WaitReason.Type.SIGNAL ? "Times out" : "Ends"} ${page.relative(reason.until().get())}.</span>
      @endif
      @if(reason.subject().isPresent())
        !{var subject = reason.subject().get();}
        <a href="${TaskPages.link(page, subject)}">Show ${Formats.label(subject.type())} ${Formats.oneLine(subject.name(), 60)}</a>
      @endif
    </li>
  @endfor
</ul>
