package dev.cordon.it.architecture;

import static com.tngtech.archunit.core.domain.JavaModifier.PROTECTED;
import static com.tngtech.archunit.core.domain.JavaModifier.PUBLIC;
import static com.tngtech.archunit.core.domain.JavaModifier.SYNTHETIC;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaMember;
import com.tngtech.archunit.core.domain.properties.HasModifiers;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Tells which of Cordon's types and members are API, by the Compatibility section of the changelog. */
final class PublicApi {
    /** Every class of the published modules. */
    static final JavaClasses CORDON = new ClassFileImporter()
            .withImportOption(location -> !location.contains("/dev/cordon/it/"))
            .importPackages("dev.cordon");

    /** Every other package is internal. */
    static final List<String> PACKAGES = namesInChangelog("- the packages ", ";");

    /** The simple names of the interfaces that applications may implement. */
    static final List<String> IMPLEMENTED_BY_USERS = namesInChangelog("implement only ", "\n\n");

    /** The one internal type that the API may name: programs pass Micrometer monitors to {@code monitor(…)} as this type. */
    static final String MONITOR = "dev.cordon.spi.Monitor";

    private PublicApi() {}

    static Stream<JavaClass> types() {
        return CORDON.stream().filter(PublicApi::includes);
    }

    /** The visible members of a type, with those that it inherits within Cordon, but without those of {@link #MONITOR}. */
    static Stream<JavaMember> membersOf(JavaClass type) {
        return Stream.<JavaMember>concat(
                        type.getConstructors().stream(),
                        Stream.concat(type.getAllFields().stream(), type.getAllMethods().stream()))
                .filter(member -> isCordon(member.getOwner()) && isVisible(member))
                .filter(member -> !(type.isAssignableTo(MONITOR) && isMonitorMethod(member)));
    }

    /** Whether the API may name this type in a signature. */
    static boolean mayMention(JavaClass type) {
        return !isCordon(type) || includes(type) || type.getName().equals(MONITOR);
    }

    private static boolean includes(JavaClass type) {
        return PACKAGES.contains(type.getPackageName())
                && isVisible(type)
                && type.getEnclosingClass().map(PublicApi::includes).orElse(true);
    }

    private static boolean isMonitorMethod(JavaMember member) {
        return CORDON.get(MONITOR).getMethods().stream()
                .anyMatch(method -> method.getName().equals(member.getName())
                        && method.getDescriptor().equals(member.getDescriptor()));
    }

    private static boolean isCordon(JavaClass type) {
        return type.getName().startsWith("dev.cordon.");
    }

    private static boolean isVisible(HasModifiers element) {
        return !element.getModifiers().contains(SYNTHETIC)
                && (element.getModifiers().contains(PUBLIC)
                        || element.getModifiers().contains(PROTECTED));
    }

    /** The names in backticks between two pieces of text. */
    private static List<String> namesInChangelog(String start, String end) {
        try {
            String changelog = Files.readString(Path.of("../../CHANGELOG.md"));
            int from = changelog.indexOf(start, changelog.indexOf("\n## Compatibility\n"));
            if (from < 0) {
                throw new IllegalStateException("Compatibility in CHANGELOG.md no longer has the words: " + start);
            }
            return Pattern.compile("`([\\w.]+)`")
                    .matcher(changelog.substring(from, changelog.indexOf(end, from)))
                    .results()
                    .map(name -> name.group(1))
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
