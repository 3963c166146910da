@import dev.cordon.console.operations.kind.KindSummary
@import java.util.Map
@param PageContext page
@param KindSummary kind
@param String row = ""
@if(kind.canBeReleased())
  @template.postButton(page = page, to = "/kinds/release", fields = Map.of("name", kind.name()), label = "Release", subject = "kind " + kind.name(), row = row)
@endif
@template.pauseButton(page = page, what = "kind", name = kind.pausedNames().isEmpty() ? kind.name() : kind.pausedNames().get(0), paused = !kind.pausedNames().isEmpty(), row = row)
