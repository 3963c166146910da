@import dev.cordon.console.text.Formats
@import java.util.Map
@param PageContext page
@param String what
@param String name
@param boolean paused
@param String row = ""
@template.postButton(page = page, to = paused ? "/resume" : "/pause", fields = Map.of("what", what, "name", name),
    label = paused ? "Resume" : "Pause", subject = what + " " + Formats.oneLine(name), row = row)
