package dev.cordon.sandbox.process;

import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.TimeZone;

/** Builds the command line of a JVM that has this one's binary, classes, locale and time zone. */
public final class JvmCommand {
    private static final List<String> DEFAULTS = List.of(
            "-XX:+ExitOnOutOfMemoryError",
            // A killed JVM would leave its performance-data file behind.
            "-XX:-UsePerfData",
            // A JVM halts only once every thread is at a safepoint, and the serial collector leaves those out of
            // counted loops.
            "-XX:+UseCountedLoopSafepoints",
            "-XX:LoopStripMiningIter=1000",
            // JDK 17 reads the first two, and later ones the rest.
            "-Dsun.stdout.encoding=UTF-8",
            "-Dsun.stderr.encoding=UTF-8",
            "-Dstdout.encoding=UTF-8",
            "-Dstderr.encoding=UTF-8");

    private static final List<String> INHERITED_PROPERTIES =
            List.of("java.io.tmpdir", "java.library.path", "java.awt.headless");

    private JvmCommand() {}

    /** The options override the defaults. Arguments for the main method may be added at the end. */
    public static List<String> of(Class<?> mainClass, List<String> jvmOptions) {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(DEFAULTS);
        // The JVM refuses to start with two collectors.
        if (jvmOptions.stream().noneMatch(option -> option.matches("-XX:\\+Use\\w+GC"))) {
            command.add("-XX:+UseSerialGC");
        }
        command.add("-Dfile.encoding=" + Charset.defaultCharset().name());
        command.add("-Duser.timezone=" + TimeZone.getDefault().getID());
        command.add("-Duser.language=" + Locale.getDefault().getLanguage());
        command.add("-Duser.country=" + Locale.getDefault().getCountry());
        for (String name : INHERITED_PROPERTIES) {
            String value = System.getProperty(name);
            if (value != null) {
                command.add("-D" + name + "=" + value);
            }
        }
        List<String> classes = ClassPaths.arguments(mainClass);
        int last = classes.size() - 1;
        command.addAll(classes.subList(0, last));
        command.addAll(jvmOptions);
        command.add(classes.get(last));
        return List.copyOf(command);
    }
}
