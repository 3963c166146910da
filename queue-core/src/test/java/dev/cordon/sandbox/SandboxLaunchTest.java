package dev.cordon.sandbox;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cordon.sandbox.RunningCalls.Running;
import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TimeZone;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs programs with a sandbox in JVMs of their own. {@code ModulePathTest} has the modular one. */
class SandboxLaunchTest {
    private static final String CLASS_PATH = System.getProperty("java.class.path");

    @TempDir
    Path directory;

    public static final class Program {
        private Program() {}

        record Facts(int processors, long heap, String place, List<String> options) {}

        static Facts facts(int unused) {
            return new Facts(
                    Runtime.getRuntime().availableProcessors(),
                    Math.round(Runtime.getRuntime().maxMemory() / (double) (16 << 20)) * 16,
                    Locale.getDefault() + " " + TimeZone.getDefault().getID(),
                    ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
                            .filter(option -> option.contains("inherited"))
                            .toList());
        }

        public static void main(String[] arguments) throws Exception {
            try (Sandbox sandbox = Sandbox.builder().heap("32m").processes(4).build()) {
                switch (arguments[0]) {
                    case "spin" -> sandbox.run(ChildFunctions::spin, Integer.parseInt(arguments[1]));
                    case "thrash" -> sandbox.run(ChildFunctions::thrash, Integer.parseInt(arguments[1]));
                    default -> System.out.println(sandbox.call(Program::facts, 0));
                }
            }
        }
    }

    /** As a build tool or a server does, it loads the program from places that are not on the class path. */
    public static final class Launcher {
        private Launcher() {}

        public static void main(String[] arguments) throws Exception {
            List<URL> urls = new ArrayList<>();
            for (String entry : arguments[0].split(File.pathSeparator, -1)) {
                urls.add(Path.of(entry).toUri().toURL());
            }
            try (var loader = new URLClassLoader(urls.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
                Thread.currentThread().setContextClassLoader(loader);
                loader.loadClass(arguments[1]).getMethod("main", String[].class).invoke(null, (Object)
                        new String[] {"facts"});
            }
        }
    }

    @Test
    void aChildGetsItsShareAndThePlaceButNotTheOptionsOfItsParent() throws Exception {
        Path temporary = Files.createDirectory(directory.resolve("t"));
        ProcessBuilder parent = program(
                "-XX:ActiveProcessorCount=12",
                "-Duser.language=tr",
                "-Duser.country=TR",
                "-Duser.timezone=Asia/Tokyo",
                "-Djava.io.tmpdir=" + temporary);
        parent.environment().put("JAVA_TOOL_OPTIONS", "-Dinherited=1 -Xms64m");
        parent.environment().put("JDK_JAVA_OPTIONS", "-Dinherited=2");
        parent.environment().put("_JAVA_OPTIONS", "-Dinherited=3 -Xmx128m");

        assertThat(outputOf(parent))
                .contains("Facts[processors=3, heap=32, place=tr_TR Asia/Tokyo, options=[]]")
                .doesNotContain("WARN");
        assertThat(temporary).isEmptyDirectory();
    }

    @Test
    void heapsThatCannotFitTogetherAreWarnedOf() throws Exception {
        assertThat(outputOf(program("-Xmx4000g", "-Xms16m")))
                .containsOnlyOnce("WARN")
                .contains("may not fit in memory: child JVMs can take 384 MiB", "heap (32 MiB) or processes (4)");
    }

    @Test
    void itWorksFromAShadedJar() throws Exception {
        Path jar = directory.resolve("an app.jar");
        writeShadedJar(jar);

        assertThat(outputOf(java("-jar", jar.toString(), "facts"))).contains("heap=32");
    }

    @Test
    void itWorksFromAnotherClassLoaderAndWithLongPaths() throws Exception {
        String tests = Path.of(getClass()
                        .getProtectionDomain()
                        .getCodeSource()
                        .getLocation()
                        .toURI())
                .toString();
        Path temporary = Files.createDirectory(directory.resolve("t".repeat(120)));
        StringBuilder classPath = new StringBuilder(CLASS_PATH);
        for (int count = 0; classPath.length() < 31_000; count++) {
            classPath.append(File.pathSeparator).append(temporary.resolve("no such #" + count));
        }

        assertThat(outputOf(java(
                        "-Djava.io.tmpdir=" + temporary,
                        "-cp",
                        tests,
                        Launcher.class.getName(),
                        classPath.toString(),
                        Program.class.getName())))
                .contains("heap=32");
    }

    @ParameterizedTest
    @ValueSource(strings = {"spin", "thrash"})
    void aBusyChildEndsWhenItsParentIsKilled(String work) throws Exception {
        try (RunningCalls running = new RunningCalls()) {
            Process parent = java("-cp", CLASS_PATH, Program.class.getName(), work, "" + running.port())
                    .start();
            Running child;
            try {
                child = running.next();
                assertThat(ProcessHandle.of(child.pid())).isPresent();
            } finally {
                parent.destroyForcibly();
            }

            child.awaitEnd();
        }
    }

    private ProcessBuilder program(String... options) {
        ProcessBuilder java = java(options);
        java.command().addAll(List.of("-cp", CLASS_PATH, Program.class.getName(), "facts"));
        return java;
    }

    private ProcessBuilder java(String... arguments) {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData"));
        command.addAll(List.of(arguments));
        return new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(directory.resolve("output").toFile());
    }

    private String outputOf(ProcessBuilder java) throws Exception {
        Process process = java.start();
        try {
            boolean succeeded = process.waitFor(60, SECONDS) && process.exitValue() == 0;
            String output = Files.readString(directory.resolve("output"));
            assertThat(succeeded).as(output).isTrue();
            return output;
        } finally {
            process.destroyForcibly();
        }
    }

    private static void writeShadedJar(Path jar) throws Exception {
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
        manifest.getMainAttributes().put(Attributes.Name.MAIN_CLASS, Program.class.getName());
        Set<String> written = new HashSet<>();
        try (var out = new JarOutputStream(Files.newOutputStream(jar), manifest)) {
            out.setLevel(0);
            for (String entry : CLASS_PATH.split(File.pathSeparator, -1)) {
                Path source = Path.of(entry);
                if (Files.isDirectory(source)) {
                    copyClasses(source, out, written);
                } else if (source.getFileName().toString().matches("(jackson-|slf4j-api).*")) {
                    try (FileSystem library = FileSystems.newFileSystem(source)) {
                        copyClasses(library.getPath("/"), out, written);
                    }
                }
            }
        }
    }

    private static void copyClasses(Path root, JarOutputStream out, Set<String> written) throws IOException {
        try (Stream<Path> files = Files.walk(root)) {
            for (Path file : files.toList()) {
                String name = root.relativize(file).toString().replace('\\', '/');
                if (name.matches("(com|dev|org)/.*\\.class") && written.add(name)) {
                    out.putNextEntry(new JarEntry(name));
                    Files.copy(file, out);
                }
            }
        }
    }
}
