package dev.cordon.testkit.process;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Builds the command line of a JVM that has this one's binary and class path, starts quickly, and ends with this one.
 */
public final class JavaCommand {
    private JavaCommand() {}

    public static String checkedHeap(String size) {
        if (!size.matches("[0-9]+[kKmMgG]?")) {
            throw new IllegalArgumentException("Heap size \"%s\" is not valid. Write it like 128m.".formatted(size));
        }
        return size;
    }

    public static List<String> of(Class<?> mainClass, List<String> jvmOptions, List<String> arguments) {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.add("-XX:+ExitOnOutOfMemoryError");
        // A killed JVM would leave its performance-data file behind.
        command.addAll(List.of("-XX:TieredStopAtLevel=1", "-XX:-UsePerfData"));
        command.addAll(List.of("-Dfile.encoding=UTF-8", "-Dstdout.encoding=UTF-8", "-Dstderr.encoding=UTF-8"));
        // The JVM refuses to start with two collectors.
        if (jvmOptions.stream().noneMatch(option -> option.matches("-XX:\\+Use\\w+GC"))) {
            command.add("-XX:+UseSerialGC");
        }
        command.addAll(List.of("-cp", System.getProperty("java.class.path")));
        command.addAll(jvmOptions);
        command.addAll(List.of(ChildJvmMain.class.getName(), mainClass.getName()));
        command.addAll(arguments);
        return command;
    }
}
