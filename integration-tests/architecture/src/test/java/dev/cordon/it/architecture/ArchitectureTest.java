package dev.cordon.it.architecture;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static dev.cordon.it.architecture.PublicApi.CORDON;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The directions in which the published modules and their packages may depend on each other. */
class ArchitectureTest {
    /** They may use the values below dev.cordon.spi, but none of its roles, and so cannot write to a store. */
    private static final String[] POLICIES = {
        "dev.cordon.admin",
        "dev.cordon.containment",
        "dev.cordon.flow",
        "dev.cordon.kind",
        "dev.cordon.retry",
        "dev.cordon.schedule",
        "dev.cordon.transition"
    };

    private static final DescribedPredicate<JavaClass> CORE = describe(
            "are in queue-core",
            type -> type.getName()
                    .matches("dev\\.cordon\\.(?!(migrations|postgres|contract|testkit|console|spring)\\.).*"));

    private static final DescribedPredicate<JavaClass> INTERNAL = describe(
            "are internal",
            type -> type.getPackageName().startsWith("dev.cordon")
                    && !PublicApi.PACKAGES.contains(type.getPackageName()));

    /** The clock, chance, threads and the process, as far as java.lang, java.time and java.util offer them. */
    private static final Pattern IMPURE = Pattern.compile("""
            java\\.lang\\.(System|Thread|Runtime|Process).*
            | java\\.lang\\.(Strict)?Math\\.random\\(.*
            | java\\.time\\.(Clock|InstantSource)\\..*
            | java\\.time\\..*\\.(now|systemDefault)\\(.*
            | java\\.util\\.(Date|Timer|Random|SplittableRandom)\\.<init>\\(\\)
            | java\\.util\\.UUID\\.randomUUID\\(\\)
            """, Pattern.COMMENTS);

    @Test
    void aModuleUsesOnlyThoseBelowIt() {
        layeredArchitecture()
                .consideringOnlyDependenciesInLayers()
                .layer("core")
                .definedBy(CORE)
                .layer("migrations")
                .definedBy("dev.cordon.migrations..")
                .layer("postgres")
                .definedBy("dev.cordon.postgres..")
                .layer("contract")
                .definedBy("dev.cordon.contract..")
                .layer("testkit")
                .definedBy("dev.cordon.testkit..")
                .layer("console")
                .definedBy("dev.cordon.console..")
                .layer("spring")
                .definedBy("dev.cordon.spring..")
                .whereLayer("core")
                .mayNotAccessAnyLayer()
                .whereLayer("migrations")
                .mayNotAccessAnyLayer()
                .whereLayer("postgres")
                .mayOnlyAccessLayers("core", "migrations")
                .whereLayer("contract")
                .mayOnlyAccessLayers("core")
                .whereLayer("contract")
                .mayNotBeAccessedByAnyLayer()
                .whereLayer("testkit")
                .mayOnlyAccessLayers("core", "postgres")
                .whereLayer("console")
                .mayOnlyAccessLayers("core", "postgres")
                .check(CORDON);
    }

    @ParameterizedTest(name = "{0} in {1}")
    @CsvSource(delimiter = '|', textBlock = """
            org.jdbi..            | dev.cordon.postgres..
            org.postgresql..      | dev.cordon.postgres.. dev.cordon.testkit
            org.flywaydb..        | dev.cordon.postgres dev.cordon.spring.config
            com.zaxxer..          | dev.cordon.postgres.. dev.cordon.spring..
            org.springframework.. | dev.cordon.spring..
            io.micrometer..       | dev.cordon.micrometer.. dev.cordon.spring.. dev.cordon.console
            jakarta.servlet..     | dev.cordon.console dev.cordon.spring..
            picocli..             | dev.cordon.console.cli..
            gg.jte..              | dev.cordon.console.web..
            """)
    void aLibraryIsUsedOnlyWhereItBelongs(String library, String homes) {
        noClasses()
                .that()
                .resideOutsideOfPackages(homes.split(" ", -1))
                .should()
                .dependOnClassesThat()
                .resideInAPackage(library)
                .check(CORDON);
    }

    @Test
    void theCoreRunsWithoutItsMicrometerPackage() {
        noClasses()
                .that(CORE)
                .and()
                .resideOutsideOfPackage("dev.cordon.micrometer..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("dev.cordon.micrometer..")
                .check(CORDON);
    }

    @Test
    void theCoreRunsNoSql() {
        noClasses()
                .that(CORE)
                .should()
                .dependOnClassesThat()
                .haveNameMatching("java\\.sql\\.(\\w*Statement|ResultSet|DriverManager)|javax\\.sql\\..*")
                .check(CORDON);
    }

    @Test
    void theSandboxKnowsNeitherWorkersNorStores() {
        noClasses()
                .that()
                .resideInAPackage("dev.cordon.sandbox..")
                .should()
                .dependOnClassesThat(INTERNAL.and(JavaClass.Predicates.resideOutsideOfPackages(
                        "dev.cordon.sandbox..", "dev.cordon.encoding", "dev.cordon.util")))
                .check(CORDON);
    }

    @Test
    void policiesKnowOnlyValues() {
        classes()
                .that()
                .resideInAnyPackage(POLICIES)
                .should()
                .onlyDependOnClassesThat(resideInAnyPackage(POLICIES)
                        .or(resideInAnyPackage(
                                "dev.cordon",
                                "dev.cordon.spi.*",
                                "dev.cordon.util",
                                "java.lang..",
                                "java.math",
                                "java.nio.charset",
                                "java.time..",
                                "java.util",
                                "java.util.function",
                                "java.util.random",
                                "java.util.stream",
                                "org.jspecify..")))
                .check(CORDON);
    }

    @Test
    void policiesAreHandedTimeAndChanceAndStartNoThread() {
        noClasses()
                .that()
                .resideInAnyPackage(POLICIES)
                .should()
                .accessTargetWhere(describe(
                        "the target is impure",
                        (JavaAccess<?> access) ->
                                IMPURE.matcher(access.getTarget().getFullName()).matches()))
                .check(CORDON);
    }

    @Test
    void packagesFormNoCycle() {
        slices().matching("dev.(**)").should().beFreeOfCycles().check(CORDON);
    }

    @Test
    void noTwoClassesShareAName() throws IOException {
        try (Stream<Path> files = Files.walk(Path.of("../.."))) {
            List<String> names = files.filter(
                            file -> file.toString().matches(".*\\bsrc\\W(main|test)\\Wjava\\W.*\\b[A-Z]\\w*\\.java"))
                    .map(file -> file.getFileName().toString())
                    .toList();
            assertThat(names).contains("WorkQueue.java").doesNotHaveDuplicates();
        }
    }

    @Test
    void anInternalPackageHasAbout20ClassesAtMost() {
        Map<String, Long> sizes = CORDON.that(INTERNAL).stream()
                .filter(type -> type.isTopLevelClass() && !type.getSimpleName().matches("Jte.*Generated"))
                .collect(groupingBy(JavaClass::getPackageName, counting()));

        assertThat(sizes)
                .isNotEmpty()
                .allSatisfy((name, size) -> assertThat(size).as(name).isLessThanOrEqualTo(24));
    }

    @Test
    void noPackageIsSplitBetweenModules() {
        Map<String, Set<String>> homes = CORDON.stream()
                .collect(groupingBy(JavaClass::getPackageName, mapping(ArchitectureTest::home, toSet())));

        assertThat(homes).containsKeys(PublicApi.PACKAGES.toArray(String[]::new));
        assertThat(homes).allSatisfy((name, jars) -> assertThat(jars).as(name).hasSize(1));
    }

    @Test
    void theApiMentionsNoInternalType() {
        Stream<String> leaks =
                PublicApi.types().flatMap(type -> Stream.concat(leaksOfHeader(type), leaksOfMembers(type)));

        assertThat(leaks).isEmpty();
    }

    @Test
    void theJavadocCoversExactlyTheApi() throws IOException {
        Stream<String> documented = Pattern.compile("<include>(dev/cordon.*)/\\*\\.java</include>")
                .matcher(Files.readString(Path.of("../../pom.xml")))
                .results()
                .map(include -> include.group(1).replace('/', '.'));

        assertThat(documented).containsExactlyInAnyOrderElementsOf(PublicApi.PACKAGES);
    }

    @Test
    void theConsoleKnowsNoInternalsButItsOwn() {
        noClasses()
                .that()
                .resideInAPackage("dev.cordon.console..")
                .should()
                .dependOnClassesThat(INTERNAL.and(JavaClass.Predicates.resideOutsideOfPackage("dev.cordon.console..")))
                .check(CORDON);
    }

    @Test
    void theCommandLineAndTheDashboardShareTheOperations() {
        layeredArchitecture()
                .consideringOnlyDependenciesInLayers()
                .layer("cli")
                .definedBy("dev.cordon.console.cli..")
                .layer("servers")
                .definedBy("dev.cordon.console")
                .layer("web")
                .definedBy("dev.cordon.console.web..")
                .layer("operations")
                .definedBy("dev.cordon.console.operations..")
                .layer("text")
                .definedBy("dev.cordon.console.text..")
                .whereLayer("cli")
                .mayOnlyAccessLayers("servers", "operations", "text")
                .whereLayer("servers")
                .mayOnlyAccessLayers("web", "operations", "text")
                .whereLayer("web")
                .mayOnlyAccessLayers("operations", "text")
                .whereLayer("operations")
                .mayOnlyAccessLayers("text")
                .whereLayer("text")
                .mayNotAccessAnyLayer()
                .check(CORDON);
    }

    /** It reads the sources, and so also covers the manual's snippets and the example that has Boot as its parent. */
    @Test
    void theExamplesUseOnlyTheApi() throws IOException {
        String[] internal = CORDON.that(INTERNAL).stream()
                .map(type -> type.getPackageName() + ".")
                .distinct()
                .toArray(String[]::new);
        try (Stream<Path> files = Files.walk(Path.of("../../examples"))) {
            List<Path> sources =
                    files.filter(file -> file.toString().endsWith(".java")).toList();

            assertThat(sources)
                    .isNotEmpty()
                    .allSatisfy(source -> assertThat(Stream.of(internal).filter(Files.readString(source)::contains))
                            .isEmpty());
        }
    }

    private static Stream<String> leaksOfHeader(JavaClass type) {
        return Stream.<JavaType>concat(
                        Stream.concat(type.getSuperclass().stream(), type.getInterfaces().stream()),
                        type.getTypeParameters().stream())
                .flatMap(mentioned -> mentioned.getAllInvolvedRawTypes().stream())
                .filter(mentioned -> INTERNAL.test(mentioned) && !PublicApi.mayMention(mentioned))
                .map(leak -> type.getName() + " mentions " + leak.getName());
    }

    private static Stream<String> leaksOfMembers(JavaClass type) {
        return PublicApi.membersOf(type)
                .flatMap(member -> member.getAllInvolvedRawTypes().stream()
                        .filter(mentioned -> !PublicApi.mayMention(mentioned))
                        .map(leak -> member.getFullName() + " mentions " + leak.getName()));
    }

    /** The jar or the folder that a class came from. */
    private static String home(JavaClass type) {
        String uri = type.getSource().orElseThrow().getUri().toString();
        return uri.substring(0, uri.lastIndexOf("/dev/cordon/"));
    }
}
