@import dev.cordon.console.desk.Words
@import java.util.Map
@param Page page
@param String what
@param String name
@param boolean paused
@template.post(page = page, to = paused ? "/resume" : "/pause", fields = Map.of("what", what, "name", name),
    label = paused ? "Resume" : "Pause", about = what + " " + Words.line(name))
