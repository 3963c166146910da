package dev.cordon.it;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.cordon.TaskKind;
import dev.cordon.WorkQueue;
import dev.cordon.it.connection.WholeApiCheck;
import dev.cordon.it.support.PoolLibrary;
import dev.cordon.postgres.PostgresQueue;
import dev.cordon.testkit.Fork;
import dev.cordon.testkit.TestDatabase;
import dev.cordon.testkit.TestQueue;
import java.io.File;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Compiles the modular programs in {@code src/test/modules}, and runs each in a JVM with no flag but the module path. */
class ModulePathTest {
    private static final String CLASS_PATH = System.getProperty("java.class.path");

    /** What a dependency on queue-postgres brings, and a logger. */
    private static final String PLAIN = jars("queue-core queue-postgres migrations jackson-annotations jackson-core "
            + "jackson-databind jackson-datatype-jdk8 jackson-datatype-jsr310 HikariCP resilience4j-circuitbreaker "
            + "resilience4j-core geantyref jdbi3-core jspecify postgresql slf4j-api slf4j-simple");

    private static final String[] WORK_DONE = {
        "attempt 1: Order[item=tea, at=1970-01-01T00:00:00Z, note=Optional[hot]]",
        "attempt 2: Order[item=tea, at=1970-01-01T00:00:00Z, note=Optional[hot]]",
        "fired: true",
        "succeeded: 2",
        "workers: 1"
    };

    private final TestDatabase database = TestDatabase.shared();

    @TempDir
    Path directory;

    @Test
    void aModularProgramNeedsNoFlagAndNoOptionalLibrary() throws Exception {
        assertThat(compileAndRun("example.plain", "Main", PLAIN)).containsExactlyInAnyOrder(WORK_DONE);
    }

    @Test
    void aModularProgramCanUseMicrometer() throws Exception {
        String modules = join(PLAIN, jars("micrometer-core micrometer-commons micrometer-observation"));

        assertThat(compileAndRun("example.metrics", "Main", modules))
                .contains(WORK_DONE)
                .contains("measured runs: 3", "traced: true");
    }

    @Test
    void aPayloadWhosePackageIsNotOpenIsRefusedWithTheCure() throws Exception {
        String message =
                "Module example.plain does not open the package %1$s. Add \"opens %1$s;\" to its module-info.java.";

        assertThat(compileAndRun("example.plain", "ClosedPayloads", PLAIN))
                .containsExactly(
                        "write: " + message.formatted("example.plain.closed"),
                        "read: " + message.formatted("example.plain.closed"),
                        "write: " + message.formatted("example.plain.exported"),
                        "read: " + message.formatted("example.plain.exported"));
    }

    @Test
    void aSandboxRunsItsChildrenOnTheModulePath() throws Exception {
        assertThat(compileAndRun("example.plain", "Sandboxed", PLAIN))
                .containsExactly(
                        "Order[item=tea, at=1970-01-01T00:00:00Z, note=Optional[example.plain]]",
                        "jam: tea",
                        "The function Printer::print is in a package that its module does not open. "
                                + "Add \"opens example.plain.closed;\" to the module-info.java of example.plain.");
    }

    @Test
    void theTestkitWorksAsAnAutomaticModule() throws Exception {
        String testkit = jars("queue-testkit");
        assumeTrue(testkit.endsWith(".jar"), "Only a jar can be an automatic module, and mvn test builds none");

        assertThat(compileAndRun("example.testkit", "Main", join(PLAIN, testkit)))
                .containsExactly("ran: tea");
    }

    /** As Surefire runs the tests of a modular project. */
    @Test
    void theTestkitWorksFromTheClassPath() throws Exception {
        assertThat(java(
                        "-cp",
                        CLASS_PATH,
                        "-p",
                        PLAIN,
                        "--add-modules",
                        "dev.cordon.postgres",
                        WithTestQueue.class.getName()))
                .containsExactly("dev.cordon", "null", "tea", "dev.cordon");
    }

    public static final class WithTestQueue {
        private WithTestQueue() {}

        public static void main(String[] args) throws InterruptedException {
            System.out.println(TaskKind.class.getModule().getName());
            System.out.println(TestQueue.class.getModule().getName());
            TaskKind<String> kind = TaskKind.of("order", String.class);
            try (TestQueue queue = TestQueue.inMemory()) {
                queue.worker()
                        .handle(kind, (order, run) -> System.out.println(order))
                        .start();
                queue.enqueue(kind.task("tea"));
                queue.runDue();
            }
            System.out.print(Fork.of(
                            kind.task("tea"),
                            (order, run) ->
                                    System.out.print(TaskKind.class.getModule().getName()))
                    .run()
                    .output());
        }
    }

    /** The check itself is on the class path, with the test libraries. So is DBCP, to cover a pool that is no module. */
    @Test
    void theWholeApiAndEveryPoolWorkOnTheModulePath() throws Exception {
        String modules = join(PLAIN, jars("agroal-api agroal-pool c3p0 mchange-commons-java tomcat-jdbc tomcat-juli"));

        assertThat(java(
                        "-cp",
                        CLASS_PATH,
                        "-p",
                        modules,
                        "--add-modules",
                        "dev.cordon.postgres",
                        WholeApi.class.getName()))
                .startsWith("dev.cordon.postgres");
    }

    public static final class WholeApi {
        private WholeApi() {}

        public static void main(String[] args) throws Exception {
            System.out.println(PostgresQueue.class.getModule().getName());
            try (var pool = PoolLibrary.HIKARI.open(PoolLibrary.Settings.of(args[0], 8));
                    WorkQueue queue = PostgresQueue.builder(pool.dataSource())
                            .schema(args[1])
                            .build()) {
                new WholeApiCheck(queue, pool.dataSource()).run();
            }
            // A worker can run on a pool of one connection only if Cordon recognises the pool.
            TaskKind<String> kind = TaskKind.of("text", String.class);
            for (PoolLibrary library : PoolLibrary.values()) {
                try (var pool = library.open(PoolLibrary.Settings.of(args[0], 1));
                        WorkQueue queue = PostgresQueue.builder(pool.dataSource())
                                .schema(args[1])
                                .build()) {
                    queue.enqueue(kind.task(library.name()));
                    assertThat(queue.worker()
                                    .handle(kind, (text, run) -> {})
                                    .runUntilIdle()
                                    .succeeded())
                            .isOne();
                }
            }
        }
    }

    private List<String> compileAndRun(String module, String mainClass, String modulePath) throws Exception {
        String classes = directory.resolve("classes").toString();
        StringWriter errors = new StringWriter();
        PrintWriter out = new PrintWriter(errors);
        int exitCode = ToolProvider.findFirst("javac")
                .orElseThrow()
                .run(
                        out,
                        out,
                        "--module-source-path",
                        "src/test/modules",
                        "-p",
                        modulePath,
                        "-m",
                        "example.plain," + module,
                        "-d",
                        classes);
        assertThat(exitCode).as("%s", errors).isZero();

        return java("--module-path", join(modulePath, classes), "--module", module + "/" + module + "." + mainClass);
    }

    /** Passes the program a JDBC URL and a new schema, and returns the lines that it prints. */
    private List<String> java(String... options) throws Exception {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(List.of(options));
        command.addAll(List.of(database.jdbcUrl(), database.newSchema()));
        Path output = directory.resolve("output");
        Path log = directory.resolve("log");
        Process process = new ProcessBuilder(command)
                .redirectOutput(output.toFile())
                .redirectError(log.toFile())
                .start();
        try {
            boolean succeeded = process.waitFor(2, TimeUnit.MINUTES) && process.exitValue() == 0;
            String logged = Files.readString(log);
            assertThat(succeeded).as("%s%s", Files.readString(output), logged).isTrue();
            // A worker logs some errors and goes on.
            assertThat(logged).doesNotContain("IllegalAccess", "InaccessibleObject", "NoClassDefFound");
            return Files.readAllLines(output);
        } finally {
            process.destroyForcibly();
        }
    }

    /** The entries of the class path that these artifacts have, from the local repository or from this build. */
    private static String jars(String artifacts) {
        return Stream.of(artifacts.split(" ", -1))
                .map(artifact -> Stream.of(CLASS_PATH.split(File.pathSeparator, -1))
                        .filter(entry -> entry.replace('\\', '/')
                                .matches(".*/%1$s/(target/.*|[^/]+/%1$s-[^/]+\\.jar)".formatted(artifact)))
                        .findFirst()
                        .orElseThrow(() -> new AssertionError(artifact + " is not on the class path")))
                .collect(joining(File.pathSeparator));
    }

    private static String join(String... paths) {
        return String.join(File.pathSeparator, paths);
    }
}
