package dev.cordon.it.architecture;

import static com.tngtech.archunit.core.domain.JavaModifier.ABSTRACT;
import static com.tngtech.archunit.core.domain.JavaModifier.FINAL;
import static com.tngtech.archunit.core.domain.JavaModifier.PROTECTED;
import static com.tngtech.archunit.core.domain.JavaModifier.STATIC;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaCodeUnit;
import com.tngtech.archunit.core.domain.JavaField;
import com.tngtech.archunit.core.domain.JavaMember;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Checks that a program which was compiled against the last release still links. The baseline has a line for each fact
 * that such a program may rely on, and each must still be true. {@code -Dbaseline} first rewrites the baseline.
 */
class BinaryCompatibilityTest {
    private static final Path BASELINE = Path.of("api/released.txt");
    private static final Path ACCEPTED = Path.of("api/accepted-changes.txt");

    @Test
    void theApiKeepsEverySignatureOfTheLastRelease() throws IOException {
        Set<String> current = new TreeSet<>();
        PublicApi.types().forEach(type -> facts(type).forEach(fact -> current.add(type.getName() + " " + fact)));
        if (Boolean.getBoolean("baseline")) {
            Files.write(BASELINE, current);
        }
        List<String> released = read(BASELINE);

        assertThat(released).isNotEmpty();
        assertThat(released.stream().filter(fact -> !current.contains(fact)))
                .as(
                        "The lines of %s that are no longer true. Restore each one or, if Compatibility in CHANGELOG.md"
                                + " allows the change, list it in %s",
                        BASELINE, ACCEPTED)
                .containsExactlyInAnyOrderElementsOf(read(ACCEPTED));
    }

    private static List<String> facts(JavaClass type) {
        List<String> facts = new ArrayList<>();
        facts.add(type.isAnnotation() ? "is an annotation" : type.isInterface() ? "is an interface" : "is a class");
        if (!type.isInterface() && !type.isEnum() && !type.getModifiers().contains(ABSTRACT)) {
            facts.add("is not abstract");
        }
        if (!type.isInterface() && !type.isEnum() && !type.getModifiers().contains(FINAL)) {
            facts.add("is not final");
        }
        // The supertypes of another library's type depend on that library's version.
        type.getAllClassesSelfIsAssignableTo().stream()
                .filter(PublicApi.CORDON::contains)
                .flatMap(own -> Stream.concat(own.getRawSuperclass().stream(), own.getRawInterfaces().stream()))
                .filter(supertype -> PublicApi.mayMention(supertype) && !supertype.isEquivalentTo(Object.class))
                .forEach(supertype -> facts.add("extends " + supertype.getName()));
        PublicApi.membersOf(type).forEach(member -> facts.add("has " + signature(member)));
        if (PublicApi.IMPLEMENTED_BY_USERS.contains(type.getSimpleName())) {
            facts.add(PublicApi.membersOf(type)
                    .filter(member -> member.getModifiers().contains(ABSTRACT))
                    .map(BinaryCompatibilityTest::signature)
                    .sorted()
                    .collect(joining("; ", "requires only [", "]")));
        }
        return facts;
    }

    private static String signature(JavaMember member) {
        String name = (member.getModifiers().contains(PROTECTED) ? "protected " : "")
                + (member.getModifiers().contains(STATIC) ? "static " : "")
                + member.getName();
        if (member instanceof JavaCodeUnit code) {
            String parameters =
                    code.getRawParameterTypes().stream().map(JavaClass::getName).collect(joining(", "));
            return name + "(" + parameters + "): " + code.getRawReturnType().getName();
        }
        return name + ": " + ((JavaField) member).getRawType().getName();
    }

    private static List<String> read(Path file) throws IOException {
        return Files.readAllLines(file).stream()
                .filter(line -> !line.isBlank() && !line.startsWith("#"))
                .toList();
    }
}
