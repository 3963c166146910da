package dev.cordon.testkit.process;

import dev.cordon.sandbox.process.JvmCommand;
import java.util.ArrayList;
import java.util.List;

/** Builds the command line of a JVM for a test: it starts quickly, and all its output is UTF-8. */
public final class TestJvmCommand {
    private TestJvmCommand() {}

    public static List<String> of(Class<?> mainClass, List<String> jvmOptions) {
        List<String> options = new ArrayList<>(List.of("-XX:TieredStopAtLevel=1", "-Dfile.encoding=UTF-8"));
        options.addAll(jvmOptions);
        return JvmCommand.of(mainClass, options);
    }
}
